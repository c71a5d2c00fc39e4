"""Runs syncscope-cli on files that a test writes."""

import csv
import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CLI = os.environ["SYNCSCOPE_CLI"]


class InFolder(unittest.TestCase):
    device = "cpu"
    timer = "synced"

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="with space ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        # The child must find the package by itself.
        self.environment = {**os.environ, "PYTHONPATH": "", "SYNCSCOPE_PYTHON": sys.executable}

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)
        return self.folder / name

    def cli(self, arguments):
        command = [CLI, *shlex.split(arguments)]
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True
        )

    def sweep(self, arguments, status=0):
        few = f"--device {self.device} --samples 3 --time-limit 0.001"
        done = self.cli(f"sweep {arguments} {few} --csv -")
        self.assertEqual(done.returncode, status, done.stderr)
        self.errors = done.stderr
        rows = [
            row for row in csv.DictReader(done.stdout.splitlines()) if row["timer"] == self.timer
        ]
        self.notes = [row["note"] for row in rows]
        return [(row["workload"], row["size"], row["status"]) for row in rows]

    def statuses(self, arguments, status=0):
        return [row[2] for row in self.sweep(arguments, status)]

    def launcher_without(self, paths):
        """A --via flag. By the time that its launcher starts, these are only in the order."""
        script = f"#!/bin/sh\nread -r order\nrm -r {paths}\n"
        self.write("far", script + '{ printf "%s\\n" "$order"; exec cat; } | "$@"').chmod(0o755)
        return f"--via './far {CLI}'"
