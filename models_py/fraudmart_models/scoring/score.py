"""Decides which days need scoring, and why, and works through them.

Every change is logged before it is made and marked when it is complete, so a rerun finishes what a crash left.
"""

from collections.abc import Iterator
from datetime import date
from itertools import groupby

from fraudmart_models.registry.champions import NOTHING_TO_SCORE
from fraudmart_models.scoring import score_history
from fraudmart_models.scoring.corrections import find_changes
from fraudmart_models.scoring.drift import count_bins
from fraudmart_models.scoring.queue import fill_queues, follow_up_on_verdicts
from fraudmart_models.scoring.score_log import REPLACING, Change, Day, Reason, log_change, mark_scored, read_days
from fraudmart_models.scoring.score_tables import add_customer_scores, add_transaction_scores, score_next_day
from fraudmart_models.scoring.scoring_plan import ScoringPlan, Versions
from fraudmart_models.training.sampling import spans_of
from fraudmart_warehouse.errors import FraudmartError
from fraudmart_warehouse.progress import Progress
from fraudmart_warehouse.workspace.warehouse import Warehouse

# Fewer late rows than this share of a day leave its drift sample as it is.
LATE_SHARE_FOR_DRIFT = 0.1
# Scoring every row takes more memory than reading a sample or a few late rows, so its spans are shorter.
WHOLE_SPAN_ROWS = 1_000_000
ANNOUNCEMENTS: dict[Reason, str] = {
    "new": "Scoring {}",
    "late_rows": "Scoring the late rows of {}",
    "rescore": "Scoring {} afresh",
    "repair": "Scoring {}, as transactions or decisions that earlier scores rested on have changed",
    "withdrawal": "No model may score {} any more, so scores of transactions that have changed are withdrawn",
}


def score(warehouse: Warehouse, progress: Progress, first: date | None = None, last: date | None = None) -> int:
    """Score what is unscored or corrected, and from `first` on afresh. Returns the number of transactions scored."""
    if first and last and first > last:
        raise FraudmartError(f"--from {first} is after --to {last}.")
    plan = ScoringPlan(warehouse)
    if first and not plan.versions(first).model_version:
        raise FraudmartError(
            f"{first} is before the champion's as_of, {plan.first_day}, and no model may score a day it has learnt "
            f"from. Use --from {plan.first_day}, or train with --as-of {first} and promote that model."
        )
    passed_over = _log_what_is_due(warehouse, plan, first, last or date.max)

    days, count_scored = read_days(warehouse), 0
    for change, span in _spans([each for each in days if each.unfinished and each.day <= (last or date.max)]):
        period = f"{span[0].day}" + (f" to {span[-1].day}" if len(span) > 1 else "")
        progress(ANNOUNCEMENTS[change.reason].format(period))
        count_scored += _carry_out(warehouse, plan, change, span)
    score_next_day(warehouse, plan)
    if days and days[-1].is_scored and not (days[-1].unfinished and days[-1].unfinished.reason != "late_rows"):
        follow_up_on_verdicts(warehouse, plan, days[-1].day)

    progress(f"Scored {count_scored:,} transactions.")
    if not any(each.is_scored or each.unfinished for each in days):
        progress(NOTHING_TO_SCORE)
    elif passed_over:
        progress(f"Not scored, as every usable model has learnt from them: {passed_over[0]} to {passed_over[-1]}.")
    return count_scored


def _log_what_is_due(warehouse: Warehouse, plan: ScoringPlan, first: date | None, last: date) -> list[date]:
    """Returns the days with unscored transactions that no model may score."""
    days = read_days(warehouse)
    found = find_changes(warehouse, days)
    repair_from = min(found.corrected, default=date.max)
    start = first or min([plan.first_day, *(each.day for each in days if each.is_scored or each.first_versions)])

    def what_is_due(each: Day) -> tuple[Reason, Versions] | None:
        if first and first <= each.day <= last:
            return "rescore", plan.versions(each.day)
        if each.day >= repair_from and (each.is_scored or each.first_versions):
            versions = plan.versions_as_before(each.day, each.first_versions)
            if versions.model_version or not each.is_scored:
                return "repair", versions
            return ("withdrawal", versions) if each.day in found.corrected else None
        if each.unfinished:
            # It stands, unless the features have been redefined since it was logged.
            versions = plan.versions_as_before(each.day, each.unfinished.versions)
            reason = each.unfinished.reason if versions.model_version else "withdrawal"
            return None if versions == each.unfinished.versions else (reason, versions)
        if start <= each.day <= last and not each.is_scored:
            # Its drop scores were written the day before, and may rest on what has been corrected.
            return "repair" if each.day > repair_from else "new", plan.versions(each.day)
        return ("late_rows", plan.versions(each.day)) if each.day in found.late_rows and each.day <= last else None

    wanted = {each.day: change for each in days if (change := what_is_due(each))}
    passed_over = [
        day for day, (reason, versions) in wanted.items() if reason != "withdrawal" and not versions.model_version
    ]
    due = {day: change for day, change in wanted.items() if day not in passed_over}
    log_change(warehouse, due, found.lost_rows)
    settled = found.looked_at - due.keys() - {day for day in found.late_rows if day > last}
    if unaffected := [each for each in days if each.day in settled and not each.unfinished]:
        mark_scored(warehouse, unaffected)
    return passed_over


def _spans(days: list[Day]) -> Iterator[tuple[Change, list[Day]]]:
    """Runs of neighbouring days that one change concerns and the same models score."""
    runs = groupby(enumerate(days), lambda each: (each[1].unfinished, each[1].day.toordinal() - each[0]))
    for (change, _), numbered in runs:
        assert change
        run = [each for _, each in numbered]
        sizes = ((each.day, each.count_transactions) for each in run)
        for first, last in spans_of(sizes, None if change.reason == "late_rows" else WHOLE_SPAN_ROWS):
            yield change, [each for each in run if first <= each.day <= last]


def _carry_out(warehouse: Warehouse, plan: ScoringPlan, change: Change, span: list[Day]) -> int:
    first, last = span[0].day, span[-1].day
    replaces = change.reason in REPLACING
    if replaces:
        score_history.take_back(warehouse, change, first, last)
    if change.reason == "withdrawal":
        mark_scored(warehouse, span)
        return 0

    pairs, is_late = plan.pairs(change.versions), change.reason == "late_rows"
    add_customer_scores(warehouse, pairs, first, last)
    count_scored = add_transaction_scores(warehouse, plan, pairs, first, last, is_late)
    if not is_late:
        fill_queues(warehouse, plan, [each.day for each in span if each.count_transactions])
    if not is_late or count_scored > LATE_SHARE_FOR_DRIFT * min(each.count_transactions for each in span):
        count_bins(warehouse, pairs, first, last)
    if replaces:
        score_history.forget_unchanged(warehouse, change, first, last)
    with_policy = {target for target, pair in pairs.items() if pair.champion.card.policy}
    has_policy = {"has_model_policy": "transaction" in with_policy, "has_hybrid_policy": "drop" in with_policy}
    mark_scored(warehouse, span, None if is_late else has_policy)
    return count_scored
