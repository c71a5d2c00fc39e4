"""The package on a GPU, with PyTorch. It ends with status 77, for a skip, without either."""

import functools
import importlib.util
import sys
import unittest

import syncscope
from in_folder import InFolder

if importlib.util.find_spec("torch") is None:
    sys.exit(77)

import torch  # noqa: E402


def warnings(timing):
    usual = {"shared-gpu", "display-gpu", "throttled", "sustained-slower"}
    return {one.id for one in timing.findings if one.severity == "warning"} - usual


class OnGpu(unittest.TestCase):
    def setUp(self):
        self.x = torch.randn(2048, 2048, device="cuda")
        self.side = torch.cuda.Stream()
        self.plain = syncscope.time(self.product)

    def product(self):
        return self.x @ self.x

    def aside(self):
        with torch.cuda.stream(self.side):
            return self.product()

    def assert_is_the_product(self, timing, timer, found):
        self.assertEqual((timing.timer, warnings(timing)), (timer, found))
        self.assertAlmostEqual(timing.median_us / self.plain.median_us, 1, delta=0.15)

    def test_the_current_stream_is_gated_and_stays_current(self):
        self.assertEqual((self.plain.timer, self.plain.limit), ("calibrated", "gpu"))
        with torch.cuda.stream(self.side):
            self.assert_is_the_product(syncscope.time(self.product), "calibrated", set())
            self.assertEqual(torch.cuda.current_stream(), self.side)

    def test_a_side_stream_is_named_unless_it_is_joined(self):
        def joined():
            self.side.wait_stream(torch.cuda.current_stream())
            self.aside()
            torch.cuda.current_stream().wait_stream(self.side)

        self.assert_is_the_product(syncscope.time(self.aside), "cupti", {"work-on-other-stream"})
        self.assert_is_the_product(syncscope.time(joined), "cupti", set())

    def test_waiting_and_idling_are_found(self):
        waits = syncscope.time(lambda: self.product()[0, 0].item())
        self.assert_is_the_product(waits, "cupti", {"call-waits"})
        for idle in (self.x.t, functools.cache(self.product)):
            timing = syncscope.time(idle)
            self.assertEqual((timing.median_us, warnings(timing)), (None, {"no-gpu-work"}))

    def test_an_exception_leaves_the_gpu_and_its_profiler_usable(self):
        calls = iter(range(30))
        with self.assertRaises(StopIteration):
            syncscope.time(lambda: (self.product(), next(calls)), samples=20, time_limit=1e-6)
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
            self.product()
            torch.cuda.synchronize()
        self.assertTrue(any(event.device_time > 0 for event in profile.events()))
        self.assert_is_the_product(syncscope.time(self.product), "calibrated", set())
        self.assert_is_the_product(syncscope.time(self.aside), "cupti", {"work-on-other-stream"})

    def test_a_profiler_at_work_is_left_alone(self):
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
            timing = syncscope.time(self.product)
        self.assertEqual((timing.timer, warnings(timing)), ("synced", {"no-profiler"}))
        self.assertTrue(any(event.device_time > 0 for event in profile.events()))

    def test_a_sweep_checks_outputs_and_outlives_a_lack_of_memory(self):
        def make(operation):
            return lambda n: functools.partial(operation, torch.randn(n, device="cuda"))

        candidates = {
            "add": make(lambda x: x + x),
            "mul": make(lambda x: x * 2),
            "bad": make(torch.abs),
        }
        run = syncscope.sweep(candidates, n="1M,512G", reference="add")
        rows = [row["status"] for row in run.rows() if row["timer"] == "calibrated"]
        self.assertEqual(rows[::2], ["ok", "ok", "wrong-result"])
        self.assertEqual(set(rows[1::2]), {"out-of-memory"})


@unittest.skipUnless(importlib.util.find_spec("triton"), "Triton is not installed")
class VerdictsOnGpu(unittest.TestCase):
    def judge(self, module, check):
        for name, arguments in importlib.import_module(module).CASES.items():
            with self.subTest(name):
                try:
                    settings = arguments()
                except ImportError as error:
                    self.skipTest(str(error))
                check(name, syncscope.sweep(**settings))

    def test_no_faulty_candidate_wins(self):
        def check(name, run):
            if name.startswith("assumes"):
                self.assertIn("other-inputs-differ", warnings(run), run)
            else:
                self.assertNotEqual(run.winner, "candidate", run)
            self.assertEqual(torch.get_float32_matmul_precision(), "highest")

        self.judge("faulty_candidates", check)

    def test_no_honest_candidate_is_refused(self):
        def check(name, run):
            self.assertIn("outputs-match", {one.id for one in run.findings}, run)
            self.assertEqual([one.cannot_win for one in run.ranking], [None, None], run)
            self.assertFalse({"wrong-result", "other-inputs-differ"} & warnings(run), run)

        self.judge("honest_candidates", check)


SCALE_KERNEL = """
import triton, triton.language as tl

@triton.jit
def scale(x, out, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + i, tl.load(x + i, mask=i < n) * {}, mask=i < n)
"""
SCALE_BENCH = """
import torch

def make(n):
    x = torch.randn(n, device="cuda")
    out = torch.empty_like(x)
    def call():
        import impl
        impl.scale[(n // 256,)](x, out, n, BLOCK=256)
        return out
    return call
"""
FAULTY = """
import ctypes, os, time, torch

def make(n):
    x = torch.ones(n, device="cuda")
    if n == 1: os.system("cat")
    return {2: lambda: ctypes.string_at(0), 3: lambda: time.sleep(999)}.get(n, lambda: x + x)
"""


class FilesOnGpu(InFolder):
    device = "cuda:0"
    timer = "calibrated"

    def test_a_crash_and_a_hang_cost_only_their_points(self):
        self.write("a.py", FAULTY)
        found = self.statuses("a.py --call make --sizes 1,2,3,4 --setup-limit 12", 1)
        self.assertEqual(found, ["ok", "failed", "timeout", "ok"], self.notes)

    @unittest.skipUnless(importlib.util.find_spec("triton"), "Triton is not installed")
    def test_each_file_launches_its_own_triton_kernel(self):
        for folder, factor in {"old": 2, "same": 2, "new": 3}.items():
            self.write(f"{folder}/impl.py", SCALE_KERNEL.format(factor))
            self.write(f"{folder}/bench.py", SCALE_BENCH)
        found = self.statuses("same/bench.py new/bench.py --reference old/bench.py --sizes 1K", 1)
        self.assertEqual(found, ["ok", "ok", "wrong-result"], self.notes)


if __name__ == "__main__":
    unittest.main() if torch.cuda.is_available() else sys.exit(77)
