"""syncscope-cli on .py files, on the CPU queue."""

import sys

from in_folder import InFolder

CANDIDATES = """
from helper import double
print("{not a record")

def mine(n, scale=2, flag=False):
    assert flag != "True"
    return lambda: [double(i) * scale / 2 for i in range(n)]

def theirs(n):
    return lambda: [2 * i for i in range(n)]

if __name__ == "__main__":
    raise SystemExit("it ran as a script")
"""


class Files(InFolder):
    def setUp(self):
        super().setUp()
        self.write("helper.py", "def double(x): return 2 * x")
        self.write("a.py", CANDIDATES)

    def test_functions_are_checked_and_ranked_with_a_built_in(self):
        rows = self.sweep("a.py copy --call mine --reference theirs --sizes 8 --arg n=n")
        self.assertEqual(rows, [("copy", "8", "ok"), ("theirs", "8", "ok"), ("mine", "8", "ok")])
        rows = self.sweep(
            "a.py --call mine --reference theirs --sizes 8 --axis scale=2,3 --axis flag=True", 1
        )
        self.assertEqual([row[2] for row in rows], ["ok", "ok", "wrong-result"])
        self.assertFalse((self.folder / "__pycache__").exists())

    def test_plain_functions_get_their_arguments_from_inputs(self):
        self.write(
            "b.py",
            "import random\n"
            "def data(n): return [random.random() for _ in range(n)]\n"
            "def theirs(x): return [2 * v for v in x]\n"
            "def right(x): return [v + v for v in x]\n"
            "def wrong(x): return [v * v for v in x]\n",
        )
        flags = "b.py --inputs data --reference theirs --sizes 8 --call"
        self.assertEqual(self.statuses(f"{flags} right"), ["ok", "ok"])
        self.assertEqual(self.statuses(f"{flags} wrong", 1), ["ok", "wrong-result"])
        done = self.cli("sweep b.py --call right --inputs dta --device cpu")
        self.assertEqual(done.returncode, 2)
        self.assertIn("dta", done.stderr)

    def test_listing_runs_nothing(self):
        self.write("b.py", "open('ran', 'w')\ndef make(n, k=2):\n    return lambda: n")
        self.assertIn("make(n, k=2)", self.cli("list b.py").stdout)
        self.assertFalse((self.folder / "ran").exists())
        self.assertEqual(self.sweep("b.py --sizes 4"), [("make", "4", "ok")])
        self.assertTrue((self.folder / "ran").exists())

    def test_wrong_input_names_its_cause(self):
        self.write("syntax.py", "def make(n):\n    return lambda: (n\n")
        self.write("needs.py", "\nimport no_such_package")
        self.write("exits.py", "import sys; sys.exit(0)")
        for arguments, cause in {
            "a.py": "mine and theirs",
            "a.py --call mien": "Did you mean mine?",
            "a.py --call mine --python /no/python": "/no/python was not found",
            "a.py --call mine --grid 4": "takes no grid",
            "a.py --kernel mine": "with --call",
            "gone.py --call f": "gone.py",
            "syntax.py --call make": "syntax.py:2: error: SyntaxError",
            "needs.py --call f": "needs.py:2: error: ModuleNotFoundError",
            "exits.py --call f": "__main__",
        }.items():
            with self.subTest(arguments):
                self.sweep(arguments, 2)
                self.assertIn(cause, self.errors)

    def test_the_chosen_interpreter_runs_it(self):
        wrapper = self.write(
            "env/bin/python", f'#!/bin/sh\ntouch chosen\nexec {sys.executable} "$@"'
        )
        wrapper.chmod(0o755)
        self.sweep("a.py --call mine --sizes 2 --python ./env")
        self.assertTrue((self.folder / "chosen").exists())

    def test_a_call_that_hangs_costs_only_its_larger_sizes(self):
        self.write(
            "h.py",
            "import itertools, time\n"
            "def hangs(n):\n"
            "    calls = itertools.count()\n"
            "    return lambda: time.sleep(999 if n == 2 and next(calls) > 4 else 0)\n"
            "def fine(n): return lambda: 0",
        )
        rows = self.sweep("h.py --call hangs --call fine --sizes 1,2,3 --launch-limit 0.5", 1)
        self.assertEqual([row[2] for row in rows], ["ok", "timeout", "timeout", "ok", "ok", "ok"])

    def test_a_launcher_gets_the_file_and_its_modules(self):
        via = self.launcher_without("a.py helper.py")
        self.assertEqual(self.sweep(f"a.py --call mine --sizes 2 {via}"), [("mine", "2", "ok")])
        self.assertFalse((self.folder / "helper.py").exists())

    def test_a_coroutine_has_no_time(self):
        self.write("b.py", "def make(n):\n    async def call(): pass\n    return call")
        self.assertEqual(self.sweep("b.py --sizes 2", 1), [("make", "2", "failed")])
        self.assertIn("unfinished coroutine", self.errors)
