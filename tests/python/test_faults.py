"""Files that crash, hang or read standard input."""

import os
import signal
import subprocess
import time
from pathlib import Path

from in_folder import CLI, InFolder

FAULTS = """
import ctypes, itertools, os, subprocess, sys, time

def hang():
    subprocess.run(["sh", "-c", "echo $$ > pid.part; mv pid.part pid; exec sleep 999"])

def at_call(number, fault):
    calls = itertools.count(1)
    return lambda: fault() if next(calls) == number else 1
"""


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


class Faults(InFolder):
    def setUp(self):
        super().setUp()
        self.write("fine.py", "def make(n): return lambda: 1")

    def eventually(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def assert_the_hung_subprocess_ends(self):
        pid = int((self.folder / "pid").read_text())
        self.eventually(lambda: has_ended(pid))

    def test_a_crash_fails_only_its_point(self):
        self.write(
            "a.py",
            FAULTS + "def make(n):\n"
            "    if n == 1: os.abort()\n"
            "    return {2: at_call(1, lambda: ctypes.string_at(0)),\n"
            "            3: at_call(6, lambda: os._exit(0)),\n"
            "            4: sys.exit, 5: input}.get(n, dict)",
        )
        self.assertEqual(
            self.statuses("a.py --call make --sizes 1:6:+1", 1), ["failed"] * 5 + ["ok"]
        )
        causes = [
            "factory function.*signal 6",
            "first calls.*signal 11",
            "status 0",
            "SystemExit",
            "EOFError",
        ]
        for note, cause in zip(self.notes, causes):
            self.assertRegex(note, cause)
        self.assertIn("make at n=1", self.errors)

    def test_standard_input_is_empty_for_a_subprocess_too(self):
        self.write(
            "a.py",
            FAULTS + "assert sys.stdin.read() == ''\n"
            "def make(n):\n    assert subprocess.check_output('cat') == b''\n    return dict",
        )
        self.assertEqual(self.statuses("a.py --call make --sizes 1"), ["ok"])

    def test_larger_sizes_are_given_up_only_after_two_hangs(self):
        self.write(
            "a.py",
            FAULTS + "def make(n):\n    if n == 1: hang()\n    return hang if n > 2 else dict",
        )
        found = self.statuses("a.py fine.py --call make --sizes 1,2,3,4 --setup-limit 1", 1)
        self.assertEqual(found, ["timeout", "ok", "timeout", "timeout"] + ["ok"] * 4)
        self.assertRegex(self.notes[0], "setup limit of 1.* in its factory function")
        self.assertRegex(self.notes[2], "in its first calls")
        self.assertRegex(self.notes[3], "^not launched")
        self.assert_the_hung_subprocess_ends()

    def test_a_first_call_may_take_longer_than_a_timed_one(self):
        self.write("a.py", FAULTS + "def make(n): return at_call(1, lambda: time.sleep(2.2))")
        self.assertEqual(self.statuses("a.py --call make --sizes 1 --launch-limit 0.01"), ["ok"])

    def test_a_fault_in_the_reference_is_said_to_be_there(self):
        self.write("a.py", FAULTS + "def make(n): return lambda: os._exit(1) if n == 1 else 1")
        found = self.statuses("fine.py --reference a.py --call make --sizes 1,2", 1)
        self.assertEqual(found, ["failed", "ok", "failed", "ok"])
        self.assertRegex(self.notes[2], "in its reference a.py:make")

    def test_a_fault_at_import_fails_only_that_files_points(self):
        self.write("hangs.py", FAULTS + "hang()\ndef make(n): return dict")
        self.write("crashes.py", FAULTS + "os.abort()\nmake = print")
        self.environment["TMPDIR"] = str(self.write("tmp/kept", "").parent)
        via = self.launcher_without("hangs.py crashes.py")
        files = "hangs.py fine.py crashes.py"
        found = self.statuses(f"{files} --call make --sizes 1,2 --setup-limit 1 {via}", 1)
        self.assertEqual(found, ["timeout", "timeout", "ok", "ok", "failed", "failed"])
        self.assertIn("while hangs.py was imported", self.notes[0])
        self.assertEqual(os.listdir(self.folder / "tmp"), ["kept"])

    def test_ctrl_c_ends_a_hang_and_keeps_the_finished_points(self):
        self.write("a.py", FAULTS + "def make(n): return hang if n == 2 else dict")
        command = [
            CLI,
            *"sweep a.py --call make --sizes 1,2 --device cpu --samples 3 --csv -".split(),
        ]
        with subprocess.Popen(
            command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, text=True
        ) as run:
            self.eventually((self.folder / "pid").exists)
            run.send_signal(signal.SIGINT)
            self.assertIn("make,CPU queue,1,synced", run.stdout.read())
        self.assertEqual(run.returncode, 130)
        self.assert_the_hung_subprocess_ends()
