"""The lines of the printed table, which is Markdown."""

from dataclasses import dataclass

from benchmarks.measure import Cost

HEADING = "| work | fraudmart | beside | its cost | ratio | target | notes |\n" + "|---" * 7 + "|"


@dataclass(frozen=True)
class Result:
    work: str
    ours: Cost
    beside: str = ""
    theirs: Cost | None = None
    min_speed: float | None = None
    """The target, as a multiple of the other's speed."""
    max_time: float | None = None
    """The target, as a multiple of the other's time."""
    max_gb: float | None = None
    notes: str = ""

    def __str__(self) -> str:
        ratio, targets = "", {}
        if self.theirs:
            time = self.ours.seconds / self.theirs.seconds
            ratio = f"{1 / time:.2f}x the speed" if self.min_speed else f"{time:.2f}x the time"
            if self.min_speed:
                targets[f"at least {self.min_speed:g}x"] = 1 / time >= self.min_speed
            if self.max_time:
                targets[f"at most {self.max_time:g}x"] = time <= self.max_time
        if self.max_gb:
            targets[f"within {self.max_gb:g} GB"] = self.ours.peak_bytes <= self.max_gb * 1e9
        verdicts = "; ".join(f"{target}: {'met' if is_met else 'MISSED'}" for target, is_met in targets.items())
        cells = [self.work, _shown(self.ours), self.beside, _shown(self.theirs), ratio, verdicts, self.notes]
        return f"| {' | '.join(cells)} |"


@dataclass(frozen=True)
class SizeResult:
    work: str
    our_bytes: int
    beside: str
    their_bytes: int

    def __str__(self) -> str:
        ours, theirs = (f"{size / 1e9:.2f} GB" for size in (self.our_bytes, self.their_bytes))
        return f"| {self.work} | {ours} | {self.beside} | {theirs} | {self.our_bytes / self.their_bytes:.2f}x | | |"


def itemised(steps: dict[str, Cost]) -> str:
    return "; ".join(f"{name} {_shown(cost)}" for name, cost in steps.items())


def _shown(cost: Cost | None) -> str:
    return f"{cost.seconds:.2f} s, {cost.peak_bytes / 1e9:.2f} GB" if cost else ""
