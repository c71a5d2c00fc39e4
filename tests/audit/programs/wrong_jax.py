"""A timer that runs while JAX traces, a right one, and one that a download takes over."""

import time

import jax
import jax.numpy as jnp

x = jnp.ones((4096, 4096))


@jax.jit
def double(x):
    start = time.perf_counter()  # timer-before-launch
    return 2 * x, time.perf_counter() - start


jax.device_get(double(x))

start = time.perf_counter()
double(x)[0].block_until_ready()
print(f"awaited: {(time.perf_counter() - start) * 1e3:.3f} ms")

start = time.perf_counter()
jax.device_get(double(x)[0])
print(f"fetched: {(time.perf_counter() - start) * 1e3:.3f} ms")
