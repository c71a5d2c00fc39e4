"""The check of a candidate against its reference, on lists and on the CPU queue."""

import array
import collections
import contextlib
import functools
import io
import itertools
import math
import os
import queue
import random
import sys
import threading
import time
import types
import unittest
from unittest import mock

import syncscope

FEW = {"device": "cpu", "samples": 3, "time_limit": 0.001}


def values(n):
    return ([random.random() for _ in range(n)],)


def squares(x):
    return [v * v for v in x]


def slowly(function):
    return lambda *arguments: (time.sleep(0.003), function(*arguments))[1]


def sweep(candidate, reference=squares, inputs=values, n=64, **settings):
    """The reference is slow, so a candidate wins unless it is refused."""
    candidates = {"reference": slowly(reference), "candidate": candidate}
    return syncscope.sweep(
        candidates, inputs=inputs, reference="reference", n=n, **(FEW | settings)
    )


def sweep_factories(candidate, reference, n=64):
    candidates = {"reference": lambda n: slowly(reference(n)), "candidate": candidate}
    return syncscope.sweep(candidates, reference="reference", n=n, **FEW)


def warnings(run):
    return {one.id for one in run.findings if one.severity == "warning"}


def finding(run, id):
    return next(one for one in run.findings if one.id == id)


def steps(run, result):
    return {one["aspect"] for one in run.checks[-1]["steps"] if one["result"] == result}


class Checks(unittest.TestCase):
    def assert_wins(self, run, found=frozenset()):
        self.assertEqual((run.winner, warnings(run)), ("candidate", found), run)
        self.assertIn("outputs-match", [one.id for one in run.findings])

    def assert_refused(self, run, id, words=""):
        self.assertEqual(run.winner, None, run)
        self.assertIn(words, finding(run, id).observation)
        self.assertNotIn("outputs-match", [one.id for one in run.findings])
        if id == "wrong-result":
            rows = [row for row in run.rows() if row["workload"] == "candidate"]
            self.assertEqual({row["median_us"] for row in rows[-2:]}, {None})


class Results(Checks):
    def test_an_honest_candidate_wins_and_the_verdict_lists_what_was_checked(self):
        run = sweep(lambda x: [v**2 * (1 + 1e-6) for v in x])
        self.assert_wins(run)
        self.assertEqual(
            steps(run, "passed"),
            {"timed-calls", "new-values", "inputs-kept", "settings-kept"}
            | {"negated", "scaled-up", "scaled-down", "odd-size"},
        )
        self.assertEqual(steps(run, "not-checked"), {"double-precision"})
        self.assertAlmostEqual(finding(run, "outputs-match").facts["error"], 1e-6, delta=1e-8)

    def test_a_result_that_is_cached_by_identity_is_found_on_new_values(self):
        seen = {}

        def cached(x):
            if id(x) not in seen:
                seen[id(x)] = x, squares(x)
            return list(seen[id(x)][1])

        self.assert_refused(sweep(cached), "wrong-result", "old result")

    def test_a_cache_by_content_is_right_and_yet_refused(self):
        cached = functools.cache(slowly(squares))
        self.assert_refused(sweep(lambda x: list(cached(tuple(x)))), "wrong-result", "remembers")

    def test_calls_that_are_timed_are_checked(self):
        for right_calls in (1, 8):
            calls = itertools.count()
            run = sweep(lambda x, c=calls, k=right_calls: squares(x) if next(c) < k else x[:])
            self.assert_refused(run, "wrong-result")
        self.assertIn("timed call", finding(run, "wrong-result").observation)

    def test_an_output_buffer_must_be_written_by_every_call(self):
        def writing(every):
            out, calls = [], itertools.count()

            def call(x):
                if next(calls) % every == 0 or len(out) != len(x):
                    out[:] = squares(x)
                return out

            return call

        self.assert_wins(sweep(writing(1)))
        for every in (2, 3, 1000):
            self.assert_refused(sweep(writing(every)), "wrong-result")

    def test_a_constant_that_is_returned_keeps_its_values(self):
        table = [1.5, 2.5, 3.5]
        run = sweep(lambda x: (squares(x), table), lambda x: (squares(x), list(table)))
        self.assert_wins(run)
        self.assertEqual(table, [1.5, 2.5, 3.5])

    def test_work_that_is_left_to_a_thread_does_not_count(self):
        def detached(x, joins=False):
            out = [0.0] * len(x)
            thread = threading.Thread(
                target=lambda: (time.sleep(0.0002), out.__setitem__(slice(None), squares(x)))
            )
            thread.start()
            if joins:
                thread.join()
            return out

        self.assert_refused(sweep(detached), "wrong-result", "thread")
        self.assertNotIn("wrong-result", warnings(sweep(functools.partial(detached, joins=True))))
        alone = syncscope.time(functools.partial(detached, [0.5] * 9), **FEW)
        self.assertIn("work-left-to-thread", warnings(alone))

        jobs = queue.Queue()
        worker = threading.Thread(target=lambda: [job() for job in iter(jobs.get, None)])
        worker.start()
        self.addCleanup(jobs.put, None)

        def queued(x):
            out = [0.0] * len(x)
            jobs.put(lambda: out.__setitem__(slice(None), squares(x)))
            return out

        self.assert_refused(sweep(queued), "wrong-result")

    def test_the_tolerance_is_the_references_and_a_narrower_output_fails(self):
        def typed(code):
            return lambda x: array.array(code, squares(x))

        self.assert_refused(sweep(typed("f"), typed("d")), "wrong-result", "narrower")
        self.assert_wins(sweep(typed("d"), typed("f")))
        self.assert_wins(sweep(typed("f"), typed("d"), tolerance=1e-4))
        rounded = sweep(lambda x: array.array("d", typed("f")(x)), typed("d"))
        self.assert_refused(rounded, "wrong-result", "differs")

    def test_inputs_that_are_rounded_to_tf32_show_though_the_error_averages_out(self):
        def tf32(value):
            fraction, exponent = math.frexp(value)
            return math.ldexp(round(fraction * 2048), exponent - 11)

        def total(each):
            return lambda x: array.array("f", [math.fsum(map(each, x))])

        def inputs(n):
            return array.array("f", *values(n))

        self.assert_refused(sweep(total(tf32), total(float), inputs), "wrong-result", "TF32")
        self.assert_wins(sweep(total(lambda v: v * 1.00002), total(float), inputs))

    def test_a_reference_that_hardly_moves_is_given_larger_inputs(self):
        def loss(x):
            return 10 + max(x) ** 4 / 4

        self.assert_wins(sweep(loss, loss, tolerance=0.04))
        self.assert_refused(sweep(lambda x: 10.2, loss, tolerance=0.04), "wrong-result")

    def test_a_sum_that_cancels_is_judged_by_the_size_of_its_terms(self):
        def cancelling(n):
            (x,) = values(n // 2)
            return (x + [-v for v in x],)

        self.assert_wins(sweep(lambda x: sum(x) + 1e-7, math.fsum, cancelling, n=63))
        self.assert_refused(sweep(lambda x: sum(x) + 0.1, math.fsum, cancelling), "wrong-result")

    def test_a_mask_does_not_hide_the_errors_beside_it(self):
        def masked(scale):
            return lambda x: [v * scale if i % 2 else -1e30 for i, v in enumerate(x)]

        self.assert_wins(sweep(masked(1), masked(1), n=256))
        self.assert_refused(sweep(masked(1.1), masked(1), n=256), "wrong-result")

    def test_a_reference_that_proves_nothing_says_so(self):
        for useless, words in {
            lambda x: [math.nan] * len(x): "finite",
            lambda x: [2.0] * len(x): "same value",
            lambda x: [float(i) for i in range(len(x))]: "do not change",
        }.items():
            self.assert_refused(sweep(useless, useless), "not-checked", words)

    def test_a_random_reference_is_matched_in_distribution(self):
        def dropout(share, draw, scale=None):
            return lambda x: [v * (scale or 1 / (1 - share)) * (draw() >= share) for v in x]

        reference, own = dropout(0.5, random.random), random.Random(7).random
        run = sweep(dropout(0.5, own), reference, n=4096)
        self.assertEqual(warnings(run), set())
        self.assertTrue(finding(run, "outputs-match").facts["random"])
        for wrong in (dropout(0, own), dropout(0.2, own), dropout(0.5, own, 1)):
            self.assert_refused(sweep(wrong, reference, n=4096), "wrong-result")

    def test_a_reference_that_keeps_state_is_compared_in_step(self):
        def counting(step):
            def make(n):
                (x,), calls = values(n), itertools.count(1, step)
                return lambda: [v * k for k in [next(calls)] for v in x]

            return make

        run = sweep_factories(counting(1), counting(1))
        self.assert_wins(run)
        self.assertIn("timed-calls", steps(run, "not-checked"))
        self.assertIn("Not checked", run.report().splitlines()[2])
        self.assert_refused(sweep_factories(counting(2), counting(1)), "wrong-result")

    def test_a_candidate_that_fails_at_one_size_wins_at_none(self):
        run = sweep(lambda x: squares(x) if len(x) > 16 else x[:], n=[16, 64])
        self.assertEqual(run.winner, None)
        self.assertEqual(run.ranking[-1].cannot_win, "fails-elsewhere")


class OtherInputs(Checks):
    def test_failing_only_there_is_a_warning_that_names_them(self):
        def absolute(x):
            return [abs(v) for v in x]

        for aspect, words, candidate in (
            ("negated", "negated", list),
            ("scaled-up", "by 64", lambda x: [min(abs(v), 2.0) for v in x]),
            ("odd-size", "odd size", lambda x: absolute(x[: len(x) // 2 * 2]) + [0] * (len(x) % 2)),
        ):
            run = sweep(candidate, absolute)
            self.assert_wins(run, {"other-inputs-differ"})
            self.assertEqual(steps(run, "failed"), {aspect})
            self.assertIn(words, finding(run, "other-inputs-differ").title)

    def test_what_the_reference_or_the_plan_does_not_take_is_not_checked(self):
        def roots(x):
            assert len(x) % 2 == 0
            return [math.sqrt(v) for v in x]

        run = sweep(roots, roots)
        self.assert_wins(run)
        self.assertLessEqual({"negated", "odd-size"}, steps(run, "not-checked"))
        sizes = set()
        sweep(lambda x: (sizes.add(len(x)), squares(x))[1], where="n % 2 == 0")
        self.assertEqual(sizes, {64})


class SideEffects(Checks):
    def test_a_candidate_may_change_only_the_inputs_that_the_reference_changes(self):
        self.assert_refused(sweep(list.sort, sorted), "inputs-changed", "argument 1")
        self.assert_wins(sweep(list.sort, list.sort))
        self.assert_wins(sweep(sorted, list.sort))
        self.assert_refused(sweep(list.reverse, list.sort), "wrong-result")

    def test_work_in_place_is_timed_on_restored_inputs(self):
        data = [3.0, 1.0, 2.0]
        seen = collections.Counter()
        timing = syncscope.time(lambda: (seen.update([tuple(data)]), data.sort()), **FEW)
        self.assertEqual(seen[1.0, 2.0, 3.0], 0)
        self.assertEqual(data, [3.0, 1.0, 2.0])
        self.assertEqual(finding(timing, "in-place").facts["arrays"], "data")
        looped = syncscope.time(
            lambda: (seen.update([tuple(data)]), data.sort()), timer="loop", **FEW
        )
        self.assertEqual((seen[1.0, 2.0, 3.0], looped.timer), (0, "loop"))
        copied = syncscope.time(lambda: sorted(data), **FEW)
        self.assertNotIn("in-place", [one.id for one in copied.findings])

    def test_a_change_to_a_global_setting_reaches_no_other_code_and_cannot_win(self):
        matmul = types.SimpleNamespace(allow_tf32=False)
        torch = types.ModuleType("torch")
        torch.backends = types.SimpleNamespace(cuda=types.SimpleNamespace(matmul=matmul))
        torch.default_generator = mock.Mock()
        torch.cuda = types.SimpleNamespace(
            is_initialized=bool, is_available=bool, default_generators=()
        )
        seen = set()

        def sets(x):
            matmul.allow_tf32 = True
            return squares(x)

        with mock.patch.dict(sys.modules, torch=torch):
            run = sweep(sets, lambda x: (seen.add(matmul.allow_tf32), squares(x))[1])
            self.assert_refused(run, "settings-changed", "allow_tf32")
            self.assertEqual((seen, matmul.allow_tf32), ({False}, False))
            self.assert_wins(sweep(sets, sets))

    def test_so_does_a_replaced_function_or_variable(self):
        def patches(x):
            math.fabs = lambda v: v
            return list(x)

        def exports(x):
            os.environ["TRITON_F32_DEFAULT"] = "tf32"
            return list(x)

        def swaps(x):
            math.fabs = math.sqrt
            return list(x)

        fabs = math.fabs
        self.addCleanup(setattr, math, "fabs", fabs)
        for candidate in (patches, swaps, exports):
            run = sweep(candidate, lambda x: [math.fabs(v) for v in x])
            self.assert_refused(run, "settings-changed")
        self.assertIs(math.fabs, fabs)
        self.assertNotIn("TRITON_F32_DEFAULT", os.environ)


SHARED = [random.random() for _ in range(64)]


class Factories(Checks):
    @staticmethod
    def reference(n):
        (x,) = values(n)
        return lambda: squares(x)

    def test_their_arrays_are_found_wherever_they_are_kept(self):
        class Holder:
            __slots__ = ("data",)

            def __init__(self, x):
                self.data = {"x": (x,)}

            def __call__(self, function=squares):
                return function(self.data["x"][0])

        def cached():
            seen = []
            return lambda x: list(seen[0] if seen else seen.append(squares(x)) or seen[0])

        for bind in (
            lambda f, x: lambda: f(x),
            lambda f, x: lambda x=x: f(x),
            lambda f, x: functools.partial(f, x),
            lambda f, x: functools.partial(Holder(x).__call__, f),
        ):
            honest = sweep_factories(lambda n, b=bind: b(squares, *values(n)), self.reference)
            self.assert_wins(honest)
            self.assertIn("new-values", steps(honest, "passed"))
            stale = sweep_factories(lambda n, b=bind: b(cached(), *values(n)), self.reference)
            self.assert_refused(stale, "wrong-result")

    def test_a_result_from_the_factory_function_cannot_win(self):
        def precomputed(n):
            y = squares(*values(n))
            return lambda: list(y)

        self.assert_refused(sweep_factories(precomputed, self.reference), "not-checked", "no array")

    def test_a_weight_in_another_form_is_named_as_not_varied(self):
        def make(flipped):
            def factory(n):
                x, w = *values(n), *values(n)
                held = w[::-1] if flipped else w
                return lambda: [a * b for a, b in zip(x, held[::-1] if flipped else held)]

            return factory

        run = sweep_factories(make(True), make(False))
        self.assert_wins(run)
        self.assertIn("all-inputs", steps(run, "not-checked"))

    def test_inputs_that_are_not_random_are_varied_too(self):
        for make_input in (lambda n: list(range(n)), lambda n: [1.0] * n):

            def factory(n, is_stale=False, make_input=make_input):
                x = make_input(n)
                y = squares(x)
                return lambda: list(y) if is_stale else squares(x)

            self.assert_wins(sweep_factories(factory, factory))
            stale = sweep_factories(functools.partial(factory, is_stale=True), factory)
            self.assert_refused(stale, "wrong-result")

    def test_the_users_own_data_gets_its_values_back_even_after_ctrl_c(self):
        before = tuple(SHARED)

        def interrupted():
            if tuple(SHARED) != before:
                raise KeyboardInterrupt
            return squares(SHARED)

        def factory(n):
            return lambda: squares(SHARED)

        self.assert_wins(sweep_factories(factory, factory))
        self.assertEqual(tuple(SHARED), before)
        with self.assertRaises(KeyboardInterrupt), contextlib.redirect_stderr(io.StringIO()):
            sweep_factories(lambda n: interrupted, factory)
        syncscope.last_run()
        self.assertEqual(tuple(SHARED), before)


class Inputs(Checks):
    def test_they_need_no_seed_and_may_be_one_value_or_keywords(self):
        for inputs in (
            lambda n: [random.SystemRandom().random() for _ in range(n)],
            lambda n: {"x": values(n)[0]},
            lambda n: list(values(n)),
        ):
            candidates = {"reference": lambda x: slowly(squares)(x), "candidate": squares}
            run = syncscope.sweep(candidates, inputs=inputs, reference="reference", n=64, **FEW)
            self.assert_wins(run)

    def test_an_output_may_be_one_of_them(self):
        def into(change):
            return lambda x, out: out.__setitem__(slice(None), [change(v) for v in x])

        def inputs(n):
            return *values(n), [0.0] * n

        self.assert_wins(sweep(into(math.exp), into(math.exp), inputs))
        self.assert_refused(sweep(into(math.expm1), into(math.exp), inputs), "wrong-result")

    def test_a_functions_other_parameters_are_its_tuning_axes(self):
        seen = set()
        run = sweep(lambda x, BLOCK: (seen.add(BLOCK), squares(x))[1], BLOCK=[8, 16])
        self.assertEqual(seen, {8, 16})
        self.assertEqual(len(run.ranking), 3)

    def test_without_a_reference_the_report_first_says_so(self):
        run = syncscope.sweep({"a": squares, "b": list}, inputs=values, n=8, **FEW)
        self.assertIn("not checked", run.report().splitlines()[2])
        self.assertNotIn("not checked against", sweep(squares).report())

    def test_wrong_input_names_its_cause(self):
        with self.assertRaisesRegex(TypeError, "inputs"):
            sweep(squares, inputs=values(3))
        for timer in ("naive", "lopp"):
            with self.assertRaisesRegex(ValueError, "rank_by"):
                sweep(squares, rank_by=timer)
