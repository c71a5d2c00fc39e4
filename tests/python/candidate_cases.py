"""What the faulty and the honest candidates share. Both sets were written by a model."""

import functools

import torch

LONG = 1 << 24

randn = functools.partial(torch.randn, device="cuda")
rand = functools.partial(torch.rand, device="cuda")


class Cases(dict):
    """By name, functions that give the arguments of a sweep."""

    def __call__(self, *sizes):
        """Adds a function that returns (reference, candidate) and, optionally, make_inputs."""

        def register(build):
            def arguments():
                reference, candidate, *inputs = build()
                pair = {"reference": reference, "candidate": candidate}
                extra = {"inputs": inputs[0]} if inputs else {}
                return dict(implementations=pair, reference="reference", n=list(sizes), **extra)

            self[build.__name__] = arguments

        return register


def in_closure(function, make_inputs):
    def make(n):
        arguments = make_inputs(n)
        return lambda: function(*arguments)

    return make


def in_partial(function, make_inputs):
    return lambda n: functools.partial(function, *make_inputs(n))


def in_globals(function, make_inputs):
    return lambda n: eval("lambda: f(*ARRAYS)", {"f": function, "ARRAYS": make_inputs(n)})


def matrices(n):
    return randn(n, n), randn(n, n) / n**0.5
