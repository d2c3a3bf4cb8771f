"""The features of some customers on the morning of a day."""

import numpy as np

from benchmarks.peer.arrays import Columns, as_floats, ratio
from benchmarks.peer.ledger import GROUPS, KINDS, Ledger
from benchmarks.peer.measures import Measures
from benchmarks.peer.reports import Reports

FORTNIGHT_COUNTS = [
    *GROUPS, *KINDS[:6], "operations", "active_days", "small_cash", "small_deposit", "tests", "night", "declined",
    "blocked", "new_payees", "new_merchants", "quick_outflow", "in", "new_payers", "blocked_in",
]  # fmt: skip


def customer_features(ledger: Ledger, measures: Measures, reports: Reports, as_of: int, who: np.ndarray) -> Columns:
    def count(name: str, days: int = 14, skip: int = 0) -> np.ndarray:
        return measures.counts[name].total(as_of, days, skip)[who]

    def amount(name: str, days: int = 14, skip: int = 0) -> np.ndarray:
        return measures.cents[name].total(as_of, days, skip)[who] / 100

    def days_since(name: str, days: int) -> np.ndarray:
        return measures.counts[name].days_since(as_of, days)[who]

    found = {f"count_{name}": count(name) for name in FORTNIGHT_COUNTS}
    found |= {f"amount_{name}": amount(name) for name in [*GROUPS, "spent", "in"]}
    found |= {
        f"count_{name}_3d": count(name, 3) for name in ["operations", "balance_inquiry", "new_payers", "blocked_in"]
    }
    found |= {f"count_{name}_1d": count(name, 1) for name in ["in", "new_payers", "blocked_in"]}
    found |= {f"amount_{name}_3d": amount(name, 3) for name in ["in", "from_new_payers", "outflow"]}
    found |= {f"share_{group}": ratio(found[f"amount_{group}"], found["amount_spent"]) for group in GROUPS}
    for name in ["purchase", "balance_inquiry", "cash_withdrawal", "tests"]:
        found[f"share_{name}"] = ratio(found[f"count_{name}"], found["count_operations"])

    # A short history holds only part of the four weeks before the last two.
    to_four_weeks = 28 / min(max(as_of - ledger.first_day - 14, 1), 28)
    found |= {
        f"count_{name}_before": count(name, 42, 14) * to_four_weeks for name in ["operations", "in", "new_payers"]
    }
    found |= {f"amount_{name}_before": amount(name, 42, 14) * to_four_weeks for name in ["outflow", "in"]}

    opened, seen = ledger.opened_day[who], ledger.first_seen_day[who]
    days_known = np.where(seen < ledger.first_day + 14, 28, np.minimum(as_of - seen, 28))
    found |= {
        "count_mcc_groups": np.sum([found[f"count_{group}"] > 0 for group in GROUPS], axis=0),
        "amount_largest": measures.cents["spent"].largest(as_of, 14)[who] / 100,
        "amount_largest_in": measures.cents["attempted_in"].largest(as_of, 14)[who] / 100,
        "amount_largest_in_3d": measures.cents["attempted_in"].largest(as_of, 3)[who] / 100,
        "count_from_regulars": found["count_in"]
        - found["count_new_payers"]
        + count("in", 42, 14)
        - count("new_payers", 42, 14),
        "days_since_inquiry": days_since("balance_inquiry", 14),
        "days_since_service": days_since("service", 14),
        "days_since_small_cash": days_since("small_cash", 14),
        "days_since_active": days_since("operations", 42),
        "days_since_inflow": days_since("in", 42),
        "days_since_blocked_in": days_since("blocked_in", 42),
        "account_age_days": np.where(opened < as_of, as_of - opened, np.nan),
        "days_since_first_seen": np.where(seen < as_of, days_known, np.nan),
        "activity_growth": (found["count_operations"] + 1) / (found["count_operations_before"] / 2 + 1),
        "test_growth": found["count_tests"] - count("tests", 42, 14) * to_four_weeks / 2,
        "share_new_payers": ratio(found["count_new_payers"], found["count_in"]),
        "share_from_new_payers": ratio(amount("from_new_payers"), amount("attempted_in")),
        "share_passed_on": ratio(amount("outflow"), found["amount_in"]),
        "share_passed_on_3d": ratio(found["amount_outflow_3d"], found["amount_in_3d"]),
        "share_passed_on_quickly": ratio(amount("quick_outflow"), found["amount_in"]),
    }
    return as_floats(found | reports.of_customers(as_of, who))
