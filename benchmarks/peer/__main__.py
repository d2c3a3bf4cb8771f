"""Scores one day, or builds the features of every day up to it."""

import argparse
import sys
from datetime import date
from pathlib import Path

from benchmarks.peer.jobs import build_history, score_day
from benchmarks.peer.kit import Kit

# XGBoost spends a second importing scikit-learn if it finds it, and the peer's own environment would not have it.
sys.modules["sklearn"] = None  # type: ignore[assignment]

JOBS = {"score": score_day, "history": build_history}

parser = argparse.ArgumentParser("python -m benchmarks.peer", description=__doc__)
parser.add_argument("job", choices=JOBS)
parser.add_argument("source", type=Path, help="what `fraudmart simulate --daily` wrote")
parser.add_argument("kit", type=Path, help="what `python -m benchmarks.export_kit` wrote")
parser.add_argument("day", type=date.fromisoformat)
parser.add_argument("target", type=Path, help="the folder to write to")
arguments = parser.parse_args()
JOBS[arguments.job](arguments.source, Kit.read(arguments.kit), arguments.day, arguments.target)
