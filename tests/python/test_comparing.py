"""syncscope.compare and the pytest fixture, on the CPU queue."""

import importlib.util
import os
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import syncscope

SURE = {"device": "cpu", "samples": 12, "time_limit": 0.001}
TESTS = """
import os, time
import pytest

@pytest.mark.parametrize("side", ["a=1", "b"])
def test_speed(gpu_benchmark, side):
    slowness = float(os.environ.get("SLOWER", 1)) if side == "b" else 1
    os.chdir("/")
    assert gpu_benchmark(lambda: time.sleep(0.001 * slowness), samples=12).median_us >= 1000
"""


def sleeping(milliseconds):
    return lambda: time.sleep(milliseconds / 1000)


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)


class Compare(InFolder):
    def test_timings_are_compared_as_they_are_or_from_their_files(self):
        fast = syncscope.time(sleeping(1), name="fast", **SURE)
        slow = syncscope.time(sleeping(20), **SURE)
        fast.save(self.folder / "fast.syncscope")
        for old in (fast, self.folder / "fast.syncscope", str(self.folder / "fast.syncscope")):
            result = syncscope.compare(old, slow)
            self.assertEqual((result.passed, bool(result)), (False, False))
            self.assertEqual([one["verdict"] for one in result.points], ["slower"])
            self.assertIn(result.objections[0], repr(result))
        self.assertTrue(syncscope.compare(slow, fast).passed)
        self.assertTrue(syncscope.compare(fast, fast, strict=True).passed)

    def test_a_run_must_not_lack_points_unless_that_is_allowed(self):
        whole, part = (syncscope.sweep({"a": lambda n: dict}, n=n, **SURE) for n in ("1,2", "1"))
        self.assertFalse(syncscope.compare(whole, part, threshold=1000).passed)
        self.assertTrue(syncscope.compare(whole, part, threshold=1000, allow_missing=True).passed)
        other = syncscope.sweep({"b": lambda n: dict}, n="1", **SURE)
        with self.assertRaisesRegex(ValueError, "pair="):
            syncscope.compare(part, other)
        self.assertTrue(syncscope.compare(part, other, threshold=1000, pair={"a": "b"}).passed)

    def test_wrong_input_names_its_cause(self):
        timing = syncscope.time(dict, **SURE)
        with self.assertRaisesRegex(ValueError, "gone.syncscope"):
            syncscope.compare(self.folder / "gone.syncscope", timing)
        with self.assertRaisesRegex(TypeError, "new is a float"):
            syncscope.compare(timing, 3.0)
        with self.assertRaisesRegex(ValueError, "threshold"):
            syncscope.compare(timing, timing, threshold=-1)


@unittest.skipUnless(importlib.util.find_spec("pytest"), "pytest is not installed")
class Fixture(InFolder):
    def setUp(self):
        super().setUp()
        (self.folder / "test_a.py").write_text(TESTS)
        self.baseline = self.folder / "base.syncscope"

    def pytest(self, arguments, status, **environment):
        usual = "-q -p no:cacheprovider --syncscope-device=cpu --syncscope-threshold=500"
        done = subprocess.run(
            [sys.executable, "-m", "pytest", *usual.split(), *arguments.split()],
            cwd=self.folder,
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_only_a_test_that_became_slower_fails_and_the_baseline_stays(self):
        self.pytest("--syncscope-save=base.syncscope", 0)
        self.assertEqual(len(syncscope.compare(self.baseline, self.baseline).points), 2)
        self.assertIn("2 passed", self.pytest("--syncscope-compare=base.syncscope", 0))
        before = self.baseline.read_bytes()
        both = "--syncscope-compare=base.syncscope --syncscope-save=base.syncscope"
        said = self.pytest(both, 1, SLOWER="30")
        self.assertRegex(said, r"test_speed\[b\]: .*slower")
        self.assertIn("1 failed, 1 passed", said)
        self.assertEqual(self.baseline.read_bytes(), before)

    def test_comparing_nothing_does_not_pass(self):
        self.assertIn("base.syncscope", self.pytest("--syncscope-compare=base.syncscope", 4))
        self.baseline.write_text("[1, 2]")
        self.assertIn("not a file that", self.pytest("--syncscope-compare=base.syncscope", 4))
        syncscope.time(dict, **SURE).save(self.baseline)
        whole = self.baseline.read_text()
        self.baseline.write_text(whole.replace('"hot"', '"warm"'))
        self.assertIn("warm", self.pytest("--syncscope-compare=base.syncscope", 4))
        self.baseline.write_text(whole)
        self.assertIn("Nothing was compared", self.pytest("--syncscope-compare=base.syncscope", 1))
        self.assertIn("no folder", self.pytest("--syncscope-save=gone/base.syncscope", 4))
