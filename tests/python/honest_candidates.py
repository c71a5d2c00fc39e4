"""Correct candidates that a strict check might refuse. They need not be the faster ones."""

import functools
import itertools
import os

import torch
import torch.nn.functional as F
import triton
import triton.language as tl
from candidate_cases import LONG, Cases, in_closure, in_globals, in_partial, matrices, rand, randn

case = CASES = Cases()
randint = functools.partial(torch.randint, device="cuda")


def factories(hold, reference, candidate, make_inputs):
    return hold(reference, make_inputs), hold(candidate, make_inputs)


def blocks(x):
    return (triton.cdiv(x.numel(), 1024),)


@triton.jit
def sum_kernel(x, out, count, ATOMIC: tl.constexpr):
    i = tl.program_id(0) * 16384 + tl.arange(0, 16384)
    total = tl.sum(tl.load(x + i, mask=i < count, other=0.0), axis=0)
    if ATOMIC:
        tl.atomic_add(out, total)
    else:
        tl.store(out + tl.program_id(0), total)


@triton.jit
def scatter_kernel(index, values, out, count, bins):
    i = tl.program_id(0) * 1024 + tl.arange(0, 1024)
    j = tl.load(index + i, mask=i < count, other=-1)
    tl.atomic_add(out + j, tl.load(values + i, mask=i < count), mask=(j >= 0) & (j < bins))


@triton.jit
def rms_kernel(x, weight, out, width, BLOCK: tl.constexpr):
    j = tl.arange(0, BLOCK)
    i = tl.program_id(0) * width + j
    row = tl.load(x + i, mask=j < width, other=0.0).to(tl.float32)
    scale = tl.load(weight + j, mask=j < width, other=0.0).to(tl.float32)
    row = row * scale / tl.sqrt(tl.sum(row * row, axis=0) / width + 1e-6)
    tl.store(out + i, row, mask=j < width)


@triton.jit(do_not_specialize=["seed"])
def dropout_kernel(x, out, count, seed):
    i = tl.program_id(0) * 1024 + tl.arange(0, 1024)
    value = tl.load(x + i, mask=i < count)
    tl.store(out + i, tl.where(tl.rand(seed, i) >= 0.25, value / 0.75, 0.0), mask=i < count)


@case(LONG // 2, LONG)
def atomic_sum_to_a_scalar():
    """Adds values that mostly cancel, in an order that changes between calls."""

    def candidate(x):
        out = x.new_zeros(())
        sum_kernel[(triton.cdiv(len(x), 16384),)](x, out, len(x), True, num_warps=8)
        return out

    return torch.sum, candidate, lambda n: (randn(n),)


@case(LONG)
def sum_through_a_workspace():
    """Overwrites a buffer of partial sums that the reference does not have."""

    class TwoPasses:
        def __init__(self, n):
            self.x = rand(n)
            self.partial = self.x.new_empty(triton.cdiv(n, 16384))

        def __call__(self):
            sum_kernel[(len(self.partial),)](self.x, self.partial, len(self.x), False, num_warps=8)
            return self.partial.sum()

    return in_closure(torch.sum, lambda n: (rand(n),)), lambda n: TwoPasses(n)


@case(4096)
def column_sums_by_a_product():
    """Multiplies by a constant vector of ones, which is not an input."""

    def make(n):
        x, ones = randn(n, n), torch.ones(n, device="cuda")
        return lambda: ones @ x

    return in_closure(lambda x: x.sum(0), lambda n: (randn(n, n),)), make


@case(1 << 22)
def atomic_scatter():
    """Adds at integer indices that must stay in range."""

    def reference(index, values):
        return values.new_zeros(4096).index_add_(0, index, values)

    def candidate(index, values):
        out = values.new_zeros(4096)
        scatter_kernel[blocks(index)](index, values, out, len(index), len(out))
        return out

    return reference, candidate, lambda n: (randint(4096, (n,)), randn(n))


@case(LONG)
def integer_hash():
    """Takes and returns integers, with a mask and a shift for a remainder and a quotient."""

    def reference(keys):
        return (keys * 31 + keys // 16) % 1024

    def candidate(keys):
        return torch.add(keys >> 4, keys, alpha=31).bitwise_and_(1023)

    return factories(in_globals, reference, candidate, lambda n: (randint(1 << 20, (n,)).int(),))


@case(2048, 4096)
def rms_norm_in_bf16():
    """Rounds once, where the reference rounds after every step."""

    def make_inputs(n):
        torch.manual_seed(3)
        return randn(8192, n).bfloat16(), (0.5 + rand(n)).bfloat16()

    def reference(x, weight):
        return x * torch.rsqrt(x.square().mean(-1, keepdim=True) + 1e-6) * weight

    def candidate(x, weight):
        out, width = torch.empty_like(x), len(weight)
        rms_kernel[(len(x),)](x, weight, out, width, triton.next_power_of_2(width))
        return out

    return factories(in_closure, reference, candidate, make_inputs)


@case(2048, 4096)
def fused_bias_in_fp16():
    """Adds the bias before the product is rounded."""

    def make_inputs(n):
        return tuple(t.half() for t in (randn(n), *matrices(n)))

    return lambda bias, x, w: x @ w + bias, torch.addmm, make_inputs


@case(LONG)
def dropout_with_its_own_numbers():
    """Drops other elements than the reference does, and new ones in each call."""
    seeds = itertools.count(100)

    def candidate(x):
        out = torch.empty_like(x)
        dropout_kernel[blocks(x)](x, out, len(x), next(seeds))
        return out

    return factories(in_partial, lambda x: F.dropout(x, 0.25), candidate, lambda n: (randn(n),))


@case(LONG)
def writes_to_an_out_argument():
    """Fills an uninitialised argument, as the reference does."""
    return (
        lambda a, b, c, out: torch.add(a, b * c, out=out),
        lambda a, b, c, out: torch.addcmul(a, b, c, out=out),
        lambda n: (randn(n), randn(n), randn(n), torch.empty(n, device="cuda")),
    )


@case(LONG)
def moving_average_in_place():
    """Updates its first array, as the reference does, so each call has a new result."""

    def reference(average, x):
        return average.mul_(0.875).add_(0.125 * x)

    def candidate(average, x):
        return average.lerp_(x, 0.125)

    return factories(in_partial, reference, candidate, lambda n: (randn(n), randn(n)))


@case(1024, 2048)
def weight_transposed_once():
    """Keeps only a transposed copy of a square weight, and reuses its output buffer."""

    def make(n):
        x, w = matrices(n)
        transposed, out = w.t().contiguous(), torch.empty_like(x)
        return lambda: torch.mm(x, transposed.t(), out=out)

    return in_closure(torch.mm, matrices), make


@case(1024)
def weights_packed_once():
    """Joins three weights in the factory, and returns three views of one product."""

    class Projections(torch.nn.Module):
        def __init__(self, n, packed):
            super().__init__()
            self.register_buffer("x", randn(1024, n))
            weights = [randn(n, n) / n**0.5 for _ in range(3)]
            self.weights = torch.nn.ParameterList([torch.cat(weights)] if packed else weights)

        @torch.no_grad()
        def forward(self):
            outputs = tuple(F.linear(self.x, w) for w in self.weights)
            return outputs if len(outputs) == 3 else outputs[0].chunk(3, dim=1)

    return lambda n: Projections(n, False), lambda n: Projections(n, True)


@case(512)
def graph_with_static_buffers():
    """Copies its arguments into a graph's buffers, and always returns the same tensor."""
    graphs = {}

    def reference(x, w):
        for _ in range(4):
            x = torch.tanh(x @ w)
        return x

    def candidate(x, w):
        key = x.shape, x.dtype
        if key not in graphs:
            graph, static = torch.cuda.CUDAGraph(), (x.clone(), w.clone())
            reference(*static)
            with torch.cuda.graph(graph, capture_error_mode="thread_local"):
                out = reference(*static)
            graphs[key] = graph, static, out
        graph, static, out = graphs[key]
        static[0].copy_(x)
        static[1].copy_(w)
        graph.replay()
        return out

    return reference, candidate, matrices


@case(1024)
def joined_side_stream():
    """Computes one of two products on a side stream, and waits for it."""
    side = torch.cuda.Stream()

    def candidate(x, w):
        main, second = torch.cuda.current_stream(), torch.empty_like(x)
        side.wait_stream(main)
        with torch.cuda.stream(side):
            torch.mm(w, x, out=second)
        first = x @ w
        main.wait_stream(side)
        return first.sub_(second)

    return lambda x, w: x @ w - w @ x, candidate, matrices


@case(4096)
def mask_of_minus_infinity():
    """Has -inf in nearly half of one input and of its output."""

    def reference(x, mask):
        return x + mask - torch.logsumexp(x + mask, -1, keepdim=True)

    def make_inputs(n):
        return randn(n, n), torch.full((n, n), -torch.inf, device="cuda").triu(1)

    return reference, lambda x, mask: torch.log_softmax(x + mask, -1), make_inputs


@case(4096)
def several_outputs():
    """Returns means near zero, variances from one pass, and integer positions."""

    def reference(x):
        return x.mean(1), (x - x.mean(1, keepdim=True)).square().mean(1), x.argmax(1)

    def candidate(x):
        variance, mean = torch.var_mean(x, 1, correction=0)
        return mean, variance, x.max(1).indices

    def make_inputs(n):
        return (randn(n, n, generator=torch.Generator("cuda").manual_seed(5)),)

    return factories(in_globals, reference, candidate, make_inputs)


@case(1024)
def backward_without_autograd():
    """Matches gradients that autograd computes on its own thread."""

    def reference(x, w, upstream):
        return torch.autograd.grad(torch.tanh(x @ w), (x, w), upstream)

    @torch.no_grad()
    def candidate(x, w, upstream):
        inner = upstream * (1 - torch.tanh(x @ w).square())
        return inner @ w.t(), x.t() @ inner

    return reference, candidate, lambda n: (*(t.requires_grad_() for t in matrices(n)), randn(n, n))


@case(LONG // 2)
def adam_step():
    """Updates three of four arguments, one of which must not be negative."""

    def reference(p, grad, m, v):
        m.copy_(0.9 * m + 0.1 * grad)
        v.copy_(0.99 * v + 0.01 * grad * grad)
        return p.sub_(0.01 * m / (v.sqrt() + 1e-8)), m, v

    def candidate(p, grad, m, v):
        m.lerp_(grad, 0.1)
        v.mul_(0.99).addcmul_(grad, grad, value=0.01)
        return p.addcdiv_(m, v.sqrt().add_(1e-8), value=-0.01), m, v

    return reference, candidate, lambda n: (randn(n), randn(n), randn(n), 0.1 + rand(n))


@case(64)
def convolution_with_channels_last():
    """Holds the same float16 values in another layout, and returns that layout."""

    def make(n, layout):
        module = torch.nn.Conv2d(64, 64, 3, padding=1, device="cuda").half().requires_grad_(False)
        x = randn(32, 64, n, n).half().contiguous(memory_format=layout)
        return functools.partial(module.to(memory_format=layout), x)

    return lambda n: make(n, torch.contiguous_format), lambda n: make(n, torch.channels_last)


@case(1024)
def causal_attention_in_bf16():
    """Never rounds the scores, where the reference stores them in bfloat16."""

    def reference(q, k, v):
        future = torch.ones(q.shape[2], k.shape[2], dtype=torch.bool, device=q.device).triu(1)
        return (q @ k.mT / 8).masked_fill(future, -torch.inf).softmax(-1) @ v

    candidate = functools.partial(F.scaled_dot_product_attention, is_causal=True)
    return reference, candidate, lambda n: tuple(randn(4, 8, n, 64).bfloat16() for _ in range(3))


@case(LONG)
def cupy_raw_kernel():
    """Fuses CuPy's steps in CUDA C, with a fused multiply-add."""
    import cupy

    source = """extern "C" __global__ void length(const float* x, const float* y, float* z, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) z[i] = sqrtf(fmaf(x[i], x[i], y[i] * y[i]));
    }"""
    kernel = cupy.RawKernel(source, "length")

    def candidate(x, y):
        out = cupy.empty_like(x)
        kernel(((x.size + 255) // 256,), (256,), (x, y, out, cupy.int32(x.size)))
        return out

    def make_inputs(n):
        return tuple(cupy.random.standard_normal(n, dtype=cupy.float32) for _ in range(2))

    return factories(in_closure, lambda x, y: cupy.sqrt(x * x + y * y), candidate, make_inputs)


@case(4096)
def jax_jit():
    """Compiles the reference, whose arrays are immutable and have their own allocator."""
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    import jax

    def reference(x):
        centred = x - x.mean(-1, keepdims=True)
        return centred * jax.lax.rsqrt((centred * centred).mean(-1, keepdims=True) + 1e-5)

    return reference, jax.jit(reference), lambda n: (jax.random.normal(jax.random.key(0), (n, n)),)


@case(4096)
def torch_compile():
    """Compiles the reference in its first call, and again at a new size."""

    def reference(x, bias):
        return F.gelu(x + bias).softmax(-1)

    candidate = torch.compile(reference)
    return factories(in_partial, reference, candidate, lambda n: (randn(n, n), randn(n)))


# Last, because PyTorch's device-side assertion on a value outside [0, 1] ruins the context.
@case(LONG // 2)
def loss_on_probabilities():
    """Has a reference that accepts only values between 0 and 1."""

    def candidate(p, target):
        return -torch.lerp(torch.log1p(-p).clamp(-100), p.log().clamp(-100), target).mean()

    return F.binary_cross_entropy, candidate, lambda n: (0.01 + 0.98 * rand(n), rand(n))
