"""Which modules the files of a run get."""

import importlib.util
import unittest

from in_folder import InFolder

MAKE = "\ndef make(n):\n    return lambda: {}\n"
COUNTS_IMPORTS = "with open('imports', 'a') as log: log.write('x')\n"


class Imports(InFolder):
    def versions(self, files):
        """Each text is given its version's value for VALUE."""
        for folder, value in {"old": "1", "same": "1", "new": "999"}.items():
            for name, text in files.items():
                self.write(f"{folder}/{name}", text.replace("VALUE", value))

    def assert_only_new_differs(self, bench="bench.py", more=""):
        found = self.statuses(
            f"same/{bench} new/{bench} --reference old/{bench} --sizes 1 {more}", 1
        )
        self.assertEqual(found, ["ok", "ok", "wrong-result"], self.notes)
        self.assertIn(f"that of old/{bench}:make", self.notes[2])

    def test_each_file_gets_its_own_module_wherever_it_imports_it(self):
        for bench in (
            "import impl" + MAKE.format("impl.K"),
            "def make(n):\n    import impl\n    return lambda: impl.K",
            "import importlib" + MAKE.format("importlib.import_module('impl').K"),
            "from no_init.impl import K" + MAKE.format("K"),
            "import os, sys\nsys.path.insert(0, os.path.dirname(__file__) + '/no_init')\n"
            "import impl" + MAKE.format("impl.K"),
        ):
            with self.subTest(bench):
                self.versions(
                    {"bench.py": bench, "impl.py": "K = VALUE", "no_init/impl.py": "K = VALUE"}
                )
                self.assert_only_new_differs()

    def test_a_timed_call_keeps_its_modules_after_the_reference_has_run(self):
        bench = (
            "def make(n):\n    def call():\n        import impl\n        assert impl.K == VALUE\n"
        )
        self.versions(
            {"bench.py": bench + "        return 0\n    return call", "impl.py": "K = VALUE"}
        )
        self.assertEqual(
            self.statuses("new/bench.py --reference old/bench.py --sizes 1,2"), ["ok"] * 4
        )

    def test_packages_of_one_name_stay_apart_here_and_through_a_launcher(self):
        self.versions(
            {
                "pkg/__init__.py": "from .first import A",
                "pkg/first.py": "A = 1",
                "pkg/util.py": "K = VALUE",
                "pkg/sub/__init__.py": "",
                "pkg/sub/near.py": "B = 1",
                "pkg/sub/fractions.py": "raise SystemExit('it hid the library')",
                "pkg/sub/bench.py": "import fractions, near, pkg.util\nfrom .. import A, util\n"
                "assert util is pkg.util" + MAKE.format("A * near.B * util.K"),
            }
        )
        self.assert_only_new_differs("pkg/sub/bench.py")
        self.assert_only_new_differs("pkg/sub/bench.py", self.launcher_without("old same new"))

    def test_any_name_of_a_file_or_a_package_will_do(self):
        self.write("v1.2/util.py", "K = 1")
        self.write("v1.2/__init__.py", "from .util import K" + MAKE.format("K"))
        self.write("v1.2/a.b.py", "from . import K" + MAKE.format("K"))
        self.write("json.py", "import json" + MAKE.format("json.loads('1')"))
        self.write("fractions/util.py", "from fractions import Fraction as K")
        self.write("fractions/b.py", "from .util import K" + MAKE.format("K"))
        files = "v1.2/__init__.py v1.2/a.b.py json.py fractions/b.py"
        self.assertEqual(self.statuses(f"{files} --sizes 1"), ["ok"] * 4)

    def test_a_library_is_imported_once(self):
        self.write("libraries/library.py", COUNTS_IMPORTS)
        self.environment["PYTHONPATH"] = str(self.folder / "libraries")
        self.versions({"bench.py": "import library" + MAKE.format("VALUE")})
        self.assert_only_new_differs()
        self.assertEqual((self.folder / "imports").read_text(), "x")

    def test_a_files_own_module_comes_before_a_library_that_another_file_imported(self):
        self.write("libraries/impl.py", "K = 1")
        self.environment["PYTHONPATH"] = str(self.folder / "libraries")
        bench = "import impl" + MAKE.format("__import__('impl').K * impl.K")
        self.versions({"bench.py": bench})
        self.write("new/impl.py", "K = 999")
        self.assert_only_new_differs()
        (self.folder / "new/impl.py").unlink()
        self.write("checkout/impl.py", "K = 999")
        insert = "import sys; sys.path.insert(0, 'checkout')"
        self.write("new/bench.py", f"{insert}\n{bench}")
        self.assert_only_new_differs()
        self.write("new/bench.py", f"def make(n):\n {insert}; import impl\n return lambda: impl.K")
        self.assert_only_new_differs()

    @unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
    def test_pytorch_does_not_take_one_files_code_for_anothers(self):
        self.versions(
            {
                "impl.py": "K_VALUE = VALUE\ndef work(x): return x * K_VALUE",
                "bench.py": "import impl, torch\n"
                "f = torch.compile(lambda x: impl.work(x), backend='eager')"
                + MAKE.format("f(torch.ones(n))"),
                "op.py": "import torch\n@torch.library.custom_op('my::op', mutates_args=())\n"
                "def op(x: torch.Tensor) -> torch.Tensor: return x * VALUE" + MAKE.format("1"),
            }
        )
        self.assert_only_new_differs()
        self.sweep("old/op.py new/op.py --call make", 2)
        self.assertIn("defines the operator my::op", self.errors)

    def test_files_share_a_module_unless_its_own_imports_differ(self):
        self.write("common/inputs.py", COUNTS_IMPORTS + "import os\nX = os.urandom(1)[0] + 1")
        self.write("common/harness.py", "from impl import K")
        bench = "import sys; sys.path.append('common')\nimport harness, inputs"
        self.versions(
            {"bench.py": bench + MAKE.format("harness.K * inputs.X"), "impl.py": "K = VALUE"}
        )
        self.assert_only_new_differs()
        self.assertEqual((self.folder / "imports").read_text(), "x")

    def test_a_file_that_another_imports_runs_once(self):
        self.write("a.py", "import b" + MAKE.format("1"))
        self.write("b.py", COUNTS_IMPORTS + MAKE.format("1"))
        self.assertEqual(self.statuses("a.py b.py --sizes 1"), ["ok", "ok"])
        self.assertEqual((self.folder / "imports").read_text(), "x")

    def test_only_a_missing_library_brings_up_the_interpreter(self):
        self.write("pkg/__init__.py", "")
        self.write("pkg/helper.py", "K = 1")
        self.write("pkg/broken.py", "\n\nfrom .helper import L")
        for statement, cause in {
            "from .helper import L": "a.py:1: error: ImportError: cannot import name 'L'",
            "import pkg.gone": "No module named 'pkg.gone'",
            "from . import broken": "broken.py:3: error: ImportError",
            "import hepler": "Did you mean helper?",
            "import no_such_library": "If it is a library",
        }.items():
            with self.subTest(statement):
                self.write("pkg/a.py", statement)
                self.sweep("pkg/a.py --call make", 2)
                self.assertIn(cause, self.errors)
                self.assertEqual("--python" in self.errors, "library" in statement)
