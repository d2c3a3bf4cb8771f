"""Prints a table of whole-process times and peak memory, each beside what it is held against."""

import argparse
import os
import platform
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import connectors, daily_run, targets, timings
from benchmarks.lab import SPARE_DAYS, Lab, say
from benchmarks.measure import CommandError
from benchmarks.results import HEADING

# `size` comes first, as it leaves the workspaces that `daily`, `late`, `scoring` and `startup` use.
ROWS: dict[str, Callable[[Lab], Iterator[object]]] = {
    "size": targets.size,
    "daily": daily_run.daily,
    "late": daily_run.late,
    "uuids": daily_run.uuids,
    "busy": daily_run.busy,
    "small-bank": daily_run.small_bank,
    "history": daily_run.history,
    "scoring": targets.scoring,
    "startup": targets.startup,
    "disk": targets.disk,
    "first-build": targets.first_build,
    "handbook": targets.handbook,
    "pull": connectors.pull,
    "publish": connectors.publish,
    "small": timings.small,
    "large": timings.large,
    "skewed": timings.skewed,
}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog="rows:\n" + "\n".join(f"  {name:12} {row.__doc__}" for name, row in ROWS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )

    def path(text: str) -> Path:
        return Path(text).absolute()

    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help="default: all")
    add("--scale", type=float, default=1, help="multiplies the number of customers in every simulated bank")
    add("--repeats", type=int, default=1, choices=range(1, SPARE_DAYS), help="the median is shown; default: 1")
    add("--memory-limit", default="3GB", help="the workspaces' setting; default: 3GB")
    add("--work", type=path, metavar="DIR", help="keeps banks and workspaces for later runs")
    add("--data", type=path, metavar="DIR", help="holds handbook/transactions.parquet")
    add("--scripts", type=path, metavar="FILE", help="the Handbook's rivals, run as FILE pandas|polars SOURCE TARGET")
    add("--other-release", type=path, metavar="FILE", help="the `fraudmart` program of another release")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"there is no row {', '.join(sorted(unknown))}; choose from {', '.join(ROWS)}")
    return arguments


def main() -> int:
    options = vars(parse())
    chosen, work, count_failed = options.pop("rows") or ROWS, options.pop("work"), 0
    memory_gb = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9
    print(f"{os.cpu_count()} cores, {memory_gb:.0f} GB, {platform.system()} {platform.machine()}\n\n{HEADING}")
    with TemporaryDirectory() as temporary:
        lab = Lab(work or Path(temporary), **options)
        for name in (name for name in ROWS if name in chosen):
            try:
                for result in ROWS[name](lab):
                    print(result, flush=True)
            except CommandError as error:
                count_failed += 1
                say(f"The row {name} failed. {error}")
            else:
                shutil.rmtree(lab.folder / "scratch", ignore_errors=True)
    return 1 if count_failed else 0


if __name__ == "__main__":
    sys.exit(main())
