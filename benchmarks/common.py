"""What the benchmarks share."""

import argparse
import subprocess
import sys
from pathlib import Path

COMMAND = [str(Path(sys.executable).with_name("wbnet-tf"))]
# A process inherits its parent's peak memory, so a small one starts the command.
_LAUNCHER = """
import resource, subprocess, sys, time
start_s = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start_s, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


def create_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the directory that holds abuzz6.csv and the rest")
    parser.add_argument("--out", type=Path, default=Path("runs/benchmarks"))
    return parser


def measure_command(command: list[object]) -> tuple[float, float]:
    """The seconds that a command takes from start to end, and its peak memory in MB."""
    launcher = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    result = subprocess.run(launcher, stdout=subprocess.PIPE, check=False)
    if result.returncode:
        sys.exit(f"failed: {command}")
    elapsed_s, peak_kib = map(float, result.stdout.split())
    return elapsed_s, peak_kib * 1024 / 1e6


def print_table(header: list[str], rows: list[list[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|")
