"""Prints a benchmark's figures beside their targets."""


class Scorecard:
    def __init__(self) -> None:
        self.exit_status = 0

    def __call__(self, is_met: bool, line: str) -> None:
        print("met   " if is_met else "MISSED", line, flush=True)
        if not is_met:
            self.exit_status = 1
