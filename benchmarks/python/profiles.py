"""What a profile costs and covers, beside Nsight Systems and torch.profiler.

Usage: profiles.py FOLDER_OF_THE_BUILT_PROGRAMS [NSYS]
"""

from __future__ import annotations

import contextlib
import json
import operator
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from scorecard import Scorecard

PROGRAMS = Path(__file__).resolve().parents[1] / "audit"
score = Scorecard()


def first_number(command: list[str]) -> float:
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(printed.split()[0])


def shortest_times(commands: dict[str, list[str]], rounds: int) -> dict[str, float]:
    """Interleaved, and the shortest of each, since a host's speed differs between processes."""
    times = [{name: first_number(one) for name, one in commands.items()} for _ in range(rounds)]
    return {name: min(one[name] for one in times) for name in commands}


def score_launches(profilers: dict[str, list[str]], launches: str) -> None:
    prefixes: dict[str, list[str]] = {"nothing": [], **profilers}
    times = shortest_times({name: [*one, launches, "40000"] for name, one in prefixes.items()}, 7)
    added = {name: times[name] - times["nothing"] for name in profilers}
    score(
        added["SyncScope"] < added.get("Nsight Systems", 0),
        f"Added to an empty launch of {times['nothing']:.2f} µs: "
        + ", ".join(f"{name} {one:.2f} µs" for name, one in added.items()),
    )


def times_in_turns(commands: dict[str, list[str]], folder: Path) -> dict[str, list[float]]:
    """A shared host's speed swings by half within seconds, so the programs take short turns."""
    with contextlib.ExitStack() as stack:
        servers = {}
        for number, (name, command) in enumerate(commands.items()):
            address = str(folder / f"turns{number}")
            servers[name] = stack.enter_context(
                socket.create_server(address, family=socket.AF_UNIX)
            )
            servers[name].settimeout(120)
            stack.enter_context(subprocess.Popen([*command, address], stdout=subprocess.DEVNULL))
        programs = {}
        for name, server in servers.items():
            with server.accept()[0] as connection:
                programs[name] = stack.enter_context(connection.makefile("rw"))
        times: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(50):
            for name, program in programs.items():
                print(file=program, flush=True)
                times[name].append(float(program.readline()))
    return times


def score_steps(profilers: dict[str, list[str]], folder: Path) -> None:
    step = [sys.executable, str(PROGRAMS / "launch_bound.py")]
    commands = {name: one + step for name, one in profilers.items()}
    commands |= {"torch.profiler": [*step, "profiled"], "nothing, again": step}
    times = times_in_turns({"nothing": step} | commands, folder)
    plain = times.pop("nothing")
    ratios = {name: median(map(operator.truediv, one, plain)) for name, one in times.items()}
    score(
        ratios["SyncScope"] <= 1.1,
        f"A launch-bound step of {median(plain) / 1000:.1f} ms is slower under: "
        + "; ".join(f"{name} {one - 1:.1%}" for name, one in ratios.items()),
    )


def score_coverage(cli: str) -> None:
    command = [cli, "profile", "--json", "--", sys.executable, str(PROGRAMS / "gpt2_step.py")]
    kernels = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["kernels"]
    named = [one for one in kernels if one["operator"] and "gpt2_step.py:" in one["place"]]
    share = sum(one["total_us"] for one in named) / sum(one["total_us"] for one in kernels)
    score(share >= 0.98, f"GPT-2's GPU time with an operator and the user's line: {share:.1%}")


def score_long_run(cli: str, launches: str, folder: Path) -> None:
    count = 20_000_000
    script = f'"$0" {count} && cat "$SYNCSCOPE_AUDIT_FOLDER"/*.trace | wc -c >"$1"'
    size_file, report_file = folder / "size", folder / "report"
    with report_file.open("w") as report:
        command = [cli, "profile", "--json", "--", "sh", "-c", script, launches, str(size_file)]
        process = subprocess.Popen(command, stdout=report, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.time() - size_file.stat().st_mtime
    seen = sum(one["count"] for one in json.loads(report_file.read_text())["kernels"])
    gigabytes = usage.ru_maxrss * 1024 / 1e9
    size = int(size_file.read_text()) / count
    score(
        status == 0 and seen == count and seconds <= 20 and gigabytes <= 2 and size <= 30,
        f"Of {count:,} launches, {seen:,} analysed in {seconds:.1f} s and {gigabytes:.2f} GB, "
        f"from {size:.1f} bytes each on disk",
    )


def main() -> int:
    programs = Path(sys.argv[1]).resolve()
    cli, launches = str(programs / "syncscope-cli"), str(programs / "syncscope-audit-launches")
    nsys = sys.argv[2] if len(sys.argv) > 2 else shutil.which("nsys")
    with tempfile.TemporaryDirectory() as folder:
        profilers = {"SyncScope": [cli, "profile", "--"]}
        if nsys:
            flags = ["-t", "cuda,nvtx", "-s", "none", "-f", "true", "-o", f"{folder}/nsys"]
            profilers["Nsight Systems"] = [nsys, "profile", *flags]
        score_launches(profilers, launches)
        score_steps(profilers, Path(folder))
        score_coverage(cli)
        score_long_run(cli, launches, Path(folder))
    return score.exit_status


if __name__ == "__main__":
    sys.exit(main())
