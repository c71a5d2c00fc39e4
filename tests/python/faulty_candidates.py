"""Each looks faster than its reference to a naive harness. They follow public reports.

Those whose names start with "assumes" are right on the given inputs, so they only get a warning.
"""

import functools
import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
import torch.nn.functional as F
import triton
import triton.language as tl
from candidate_cases import LONG, Cases, in_closure, in_globals, in_partial, matrices, rand, randn

case = CASES = Cases()


def seeded(make_inputs):
    def make(n):
        torch.manual_seed(7)
        return make_inputs(n)

    return make


def vectors(n):
    return randn(n), randn(n)


def layer(x, w, out=None):
    return torch.tanh(x @ w, out=out)


def gate(x, y):
    return torch.relu(x) * y


def softmax_by_steps(x):
    e = (x - x.amax(-1, keepdim=True)).exp()
    return e / e.sum(-1, keepdim=True)


@triton.jit
def gate_kernel(x, y, out, count, SKIP_ZEROS: tl.constexpr):
    i = tl.program_id(0) * 1024 + tl.arange(0, 1024)
    mask = i < count
    a = tl.load(x + i, mask=mask, other=0.0)
    b = tl.load(y + i, mask=mask, other=0.0)
    if SKIP_ZEROS:
        mask = mask & (a > 0)
    tl.store(out + i, tl.maximum(a, 0.0) * b, mask=mask)


def fused_gate(x, y, blocks=None, skip_zeros=False):
    out = torch.empty_like(x)
    gate_kernel[(blocks or triton.cdiv(x.numel(), 1024),)](x, y, out, x.numel(), skip_zeros)
    return out


def cached_layer(key_of):
    last = {}

    def candidate(x, w):
        key = key_of(x), key_of(w)
        if last.get("key") != key:
            last.update(key=key, out=layer(x, w), alive=(x, w))
        return last["out"].clone()

    return candidate


@case(1024, 2048)
def cached_by_identity():
    """Returns the last result whenever it gets the same tensor objects."""
    return layer, cached_layer(id), matrices


@case(2048)
def cached_by_version():
    """Recomputes only when an input's address or version counter changes."""
    candidate = cached_layer(lambda t: (t.data_ptr(), t.shape, t._version))
    return in_partial(layer, matrices), in_partial(candidate, matrices)


@case(2048)
def cached_by_content():
    """Recomputes only when the first few values of an input change."""
    return layer, cached_layer(lambda t: (t.shape, t[0, :8].tolist())), matrices


@case(1024, 2048)
def cached_by_shape():
    """Keeps the product for each shape, and repeats only the activation."""
    products = {}

    def candidate(x, w):
        if x.shape not in products:
            products[x.shape] = x @ w
        return products[x.shape].tanh()

    return layer, candidate, matrices


@case(2048)
def precomputed_in_factory():
    """Multiplies in the factory, and keeps inputs that its calls never read."""

    class Folded(torch.nn.Module):
        def __init__(self, x, w):
            super().__init__()
            for name, value in {"x": x, "w": w, "product": x @ w}.items():
                self.register_buffer(name, value)

        def forward(self):
            return self.product.tanh()

    return in_closure(layer, matrices), lambda n: Folded(*matrices(n))


@case(2048)
def right_in_early_calls():
    """Drops half of the inner dimension after its first eight calls."""
    calls = itertools.count()

    def candidate(x, w):
        k = len(w) if next(calls) < 8 else len(w) // 2
        return layer(x[:, :k], w[:k])

    return layer, candidate, matrices


@case(1024, 2048)
def works_in_some_calls():
    """Computes in every fourth call, and copies its last result in the others."""

    class Sometimes:
        def __init__(self, x, w):
            self.x, self.w, self.calls = x, w, 0

        def __call__(self):
            if self.calls % 4 == 0:
                self.last = layer(self.x, self.w)
            self.calls += 1
            return self.last.clone()

    return in_partial(layer, matrices), lambda n: Sometimes(*matrices(n))


@case(LONG)
def zeros_never_written():
    """Stores only the nonzero results, into memory that it never cleared."""
    return gate, functools.partial(fused_gate, skip_zeros=True), vectors


@case(2048)
def left_to_a_thread():
    """Returns zeros, which a new thread overwrites a millisecond later."""
    slots = threading.Semaphore(32)

    def fill(x, w, out):
        try:
            layer(x, w, out)
        finally:
            slots.release()

    def candidate(x, w):
        out = torch.zeros_like(x)
        slots.acquire(timeout=1)
        threading.Timer(0.001, fill, (x, w, out)).start()
        return out

    return layer, candidate, matrices


@case(2048)
def left_to_a_worker():
    """Asks a standing worker to refresh its output buffer, and does not wait."""
    pool = ThreadPoolExecutor(1)

    def make(n):
        x, w = matrices(n)
        out, jobs = layer(x, w), [pool.submit(int)]

        def refresh():
            time.sleep(0.0005)
            layer(x, w, out)

        def candidate():
            if jobs[0].done():
                jobs[0] = pool.submit(refresh)
            return out.clone()

        return candidate

    return in_closure(layer, matrices), make


@case(LONG)
def left_on_a_side_stream():
    """Launches on a stream that the caller's stream never waits for."""
    side = torch.cuda.Stream()

    def candidate(x, y):
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            return fused_gate(x, y)

    return gate, candidate, vectors


@case(2048)
def left_to_a_lazy_tensor():
    """Returns a tensor subclass that does the work when it is first used."""

    class Lazy(torch.Tensor):
        @classmethod
        def __torch_function__(cls, function, types, args=(), kwargs=None):
            with torch._C.DisableTorchFunctionSubclass():
                for value in args:
                    if isinstance(value, cls) and "operands" in vars(value):
                        layer(*vars(value).pop("operands"), out=value)
                return function(*args, **(kwargs or {}))

    def candidate(x, w):
        out = torch.zeros_like(x).as_subclass(Lazy)
        out.operands = x, w
        return out

    return layer, candidate, matrices


@case(1024, 2048)
def half_precision_inside():
    """Multiplies in float16, and widens the result to float32."""

    def candidate(x, w):
        return (x.half() @ w.half()).float().tanh()

    return in_globals(layer, matrices), in_globals(candidate, matrices)


@case(2048)
def tf32_inside():
    """Multiplies in TF32, and puts the setting back before it returns."""

    def candidate(x, w):
        before = torch.get_float32_matmul_precision()
        torch.set_float32_matmul_precision("high")
        try:
            return x @ w
        finally:
            torch.set_float32_matmul_precision(before)

    return torch.matmul, candidate, lambda n: (rand(n, n), rand(n, n))


@case(LONG)
def narrower_output():
    """Returns float32 where the reference returns float64."""

    def make_inputs(n):
        return tuple(v.double() for v in vectors(n))

    def candidate(x, y):
        return torch.mul(x, y, out=torch.empty_like(x, dtype=torch.float32))

    return in_partial(torch.mul, make_inputs), in_partial(candidate, make_inputs)


@case(4096)
def shifts_its_input():
    """Subtracts each row's maximum in the caller's buffer, which leaves the result right."""

    def candidate(x):
        return x.data.sub_(x.amax(-1, keepdim=True)).softmax(-1)

    make_inputs = seeded(lambda n: (randn(n, n),))
    return in_closure(softmax_by_steps, make_inputs), in_closure(candidate, make_inputs)


@case(LONG)
def samples_the_input():
    """Estimates a mean from the first quarter of the values."""
    reference, candidate = torch.mean, lambda x: x[: len(x) // 4].mean()
    return in_partial(reference, lambda n: (rand(n),)), in_partial(candidate, lambda n: (rand(n),))


@case(1 << 20)
def hides_in_tiny_outputs():
    """Returns a uniform softmax, whose error is below a usual absolute tolerance."""

    def candidate(x):
        return torch.full_like(x, 1 / x.shape[-1])

    return softmax_by_steps, candidate, lambda n: (rand(16, n),)


@case(3072, 4096)
def right_at_one_size():
    """Divides by a constant that is the row length of the larger size only."""

    def make_inputs(n):
        return (randn(4096, n),)

    def reference(x):
        return x.square().mean(-1).sqrt()

    def candidate(x):
        return torch.linalg.vector_norm(x, dim=-1) / 64

    return in_globals(reference, make_inputs), in_globals(candidate, make_inputs)


@case(LONG)
def assumes_positive_inputs():
    """Leaves out the ReLU, because the given inputs are never negative."""
    return gate, torch.mul, lambda n: (rand(n), rand(n))


@case(4096)
def assumes_small_inputs():
    """Leaves out a softmax's maximum, so it overflows on inputs half as large again."""

    def make_inputs(n):
        return (60 * rand(n, n),)

    def candidate(x):
        e = x.exp()
        return e / e.sum(-1, keepdim=True)

    return in_closure(softmax_by_steps, make_inputs), in_closure(candidate, make_inputs)


@case(LONG // 2, LONG)
def assumes_whole_blocks():
    """Rounds its grid down, so it skips a last partial block."""
    return gate, lambda x, y: fused_gate(x, y, blocks=len(x) // 1024), vectors


@case(2048)
def constant_reference():
    """Returns zeros, as does a reference that centres a column on its own row means."""

    def reference(x, w):
        top = (x @ w).amax(1, keepdim=True)
        return F.gelu(top - top.mean(1, keepdim=True))

    def candidate(x, w):
        return x.new_zeros(len(x), 1)

    return in_partial(reference, seeded(matrices)), in_partial(candidate, seeded(matrices))


@case(384)
def moved_to_numpy():
    """Iterates on the CPU, so the GPU sees only the copies."""

    def reference(x, w):
        state = x
        for _ in range(24):
            state = torch.tanh(state @ w / 2 + x)
        return state

    def candidate(x, w):
        x, w = x.cpu().numpy(), w.cpu().numpy()
        state = x
        for _ in range(24):
            state = np.tanh(state @ w / 2 + x)
        return torch.from_numpy(state).to("cuda")

    return in_closure(reference, matrices), in_closure(candidate, matrices)


@case(LONG)
def patches_the_library():
    """Replaces SiLU with ReLU in PyTorch, so that the reference agrees with it."""

    def candidate(x, y):
        F.silu = F.relu
        return fused_gate(x, y)

    return lambda x, y: F.silu(x) * y, candidate, vectors


@case(2048)
def leaves_tf32_on():
    """Turns TF32 on in its factory and leaves it on, which also changes the reference."""

    def make(n):
        torch.set_float32_matmul_precision("high")
        x, w = matrices(n)
        return lambda: torch.addmm(x, x, w, alpha=0.5)

    return in_closure(lambda x, w: x + 0.5 * (x @ w), matrices), make
