"""Where run.show() looks for the window."""

import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from syncscope import _programs


class FindingTheWindow(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)

    def install(self, folder):
        window = self.root / folder / "syncscope"
        window.parent.mkdir(parents=True)
        window.touch(mode=0o755)
        return str(window)

    def find_from(self, package):
        with (
            mock.patch.object(_programs, "_PACKAGE", self.root / package / "syncscope"),
            mock.patch("sys.prefix", str(self.root / "venv")),
            mock.patch.dict(os.environ, PATH=str(self.root / "path"), DISPLAY=":1"),
        ):
            return _programs.find_window()

    def test_the_one_beside_the_package_comes_before_that_on_the_path(self):
        self.install("path")
        for prefix, package in (
            ("archive", "lib/syncscope/python"),
            ("usr", "lib/x86_64-linux-gnu/syncscope/python"),
            ("build", "python"),
            ("venv", "lib/python3.9/site-packages"),
        ):
            window = self.install(f"{prefix}/bin")
            self.assertEqual(self.find_from(f"{prefix}/{package}"), window)

    def test_a_wheel_finds_it_on_the_path_or_says_how_to_get_it(self):
        wheel = "venv/lib/python3.9/site-packages"
        with self.assertRaisesRegex(RuntimeError, r"desktop\.tar\.xz.*PATH.*save\(\)"):
            self.find_from(wheel)
        window = self.install("path")
        self.assertEqual(self.find_from(wheel), window)

    def test_a_program_above_an_archive_is_not_taken_for_its_window(self):
        self.install("bin")
        with self.assertRaises(RuntimeError):
            self.find_from("archive/lib/syncscope/python")
