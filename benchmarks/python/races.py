"""What an audit of races finds and costs, beside compute-sanitizer and PyTorch's sanitizer.

Usage: races.py FOLDER_OF_THE_BUILT_PROGRAMS
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scorecard import Scorecard

ROOT = Path(__file__).resolve().parents[2]
RACES = ROOT / "tests/audit/races"
AUDIT = [str(Path(sys.argv[1]).resolve() / "syncscope-cli"), "audit", "--races"]
PEERS = {
    "compute-sanitizer": (
        ["compute-sanitizer", "--track-stream-ordered-races", "all"],
        r"ERROR SUMMARY: [1-9]",
    ),
    "PyTorch's sanitizer": (["env", "TORCH_CUDA_SANITIZER=1"], "CSAN detected"),
}
score = Scorecard()


def output_of(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


def tools_that_warn(program: Path) -> set[str]:
    """SyncScope needs the marked kind at a marked line. Only it is run on a safe program."""
    marks = {
        (f"{program.name}:{number}", line.split("race: ")[1])
        for number, line in enumerate(program.read_text().splitlines(), 1)
        if "race: " in line
    }
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, str(program)]
        if program.suffix == ".cu":
            command = [f"{folder}/program"]
            subprocess.run(["nvcc", "-g", "-arch=native", program, "-o", *command], check=True)
        audit = subprocess.run([*AUDIT, "--json", "--", *command], capture_output=True, check=False)
        tools = {
            name
            for name, (way, sign) in PEERS.items()
            if marks and re.search(sign, output_of(way + command))
        }
    warnings = {
        (one.get("occurrence", {}).get("place"), one["id"])
        for one in json.loads(audit.stdout)["findings"]
        if one["severity"] == "warning"
    }
    return tools | {"SyncScope"} if (warnings & marks if marks else warnings) else tools


def score_warnings(title: str, programs: list[Path], least: int, most: int) -> None:
    with ThreadPoolExecutor(8) as pool:
        warned = list(pool.map(tools_that_warn, programs))
    names = ["SyncScope", *PEERS] if most > 0 else ["SyncScope"]
    counts = {name: sum(name in tools for tools in warned) for name in names}
    score(
        least <= counts["SyncScope"] <= most,
        f"Warned of, among {len(programs)} {title}: "
        + ", ".join(f"{name} {count}" for name, count in counts.items()),
    )


def score_step(model: str) -> None:
    """The shortest of two, since a host's speed differs between processes."""
    command = [sys.executable, str(ROOT / "benchmarks/audit/loader_step.py"), model]

    def step_under(prefix: list[str], rounds: int) -> float:
        found = [re.search(r"step (\S+) ms", output_of(prefix + command)) for _ in range(rounds)]
        return min(float(one[1]) if one else float("nan") for one in found)

    plain = step_under([], 2)
    ratios = {"SyncScope": step_under([*AUDIT, "--"], 2) / plain}
    ratios |= {name: step_under(way, 1) / plain for name, (way, _) in PEERS.items()}
    score(
        ratios["SyncScope"] <= 2,
        f"A step of the {model}, {plain:.1f} ms alone, with all checks: "
        + ", ".join(f"{name} {ratio:.2f}×" for name, ratio in ratios.items()),
    )


if __name__ == "__main__":
    score_step("transformer")
    score_step("resnet")
    samples = sorted(RACES.glob("race_*"))
    score_warnings("sample races", samples, len(samples), len(samples))
    score_warnings("reported races", sorted(RACES.glob("reported/race_*")), 18, 20)
    score_warnings("safe programs", sorted(RACES.rglob("safe_*")), 0, 0)
    sys.exit(score.exit_status)
