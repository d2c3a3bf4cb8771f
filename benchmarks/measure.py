"""Runs whole processes and measures them.

A child's peak memory starts at its parent's, so the benchmark process itself imports no large library.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

CHECKOUT = Path(__file__).parents[1]
PROGRAMS = Path(sys.executable).parent
_MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


class CommandError(Exception):
    pass


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int
    output: str = ""


def run(*command: object, folder: Path = CHECKOUT) -> Cost:
    words = [str(word) for word in command]
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(words, cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            said = (output.read() + errors.read())[-2000:]
            raise CommandError(f"`{' '.join(words)}` ended with {process.returncode}:\n{said}")
        return Cost(seconds, usage.ru_maxrss * _MAXRSS_BYTES, output.read())


def fraudmart(workspace: Path, *arguments: object) -> Cost:
    return run(PROGRAMS / "fraudmart", *arguments, folder=workspace)


def script(module: str, *arguments: object) -> Cost:
    return run(sys.executable, "-m", f"benchmarks.{module}", *arguments)


def in_sequence(costs: Iterable[Cost]) -> Cost:
    steps = list(costs)
    return Cost(sum(each.seconds for each in steps), max(each.peak_bytes for each in steps))


def typical(costs: Iterable[Cost]) -> Cost:
    """The median time, or the lower of two, with the highest peak."""
    repeats = sorted(costs, key=lambda each: each.seconds)
    return Cost(repeats[(len(repeats) - 1) // 2].seconds, max(each.peak_bytes for each in repeats))
