"""Everything that is counted or summed over past days, by payer, payee or merchant."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import polars as pl

from benchmarks.peer.arrays import DAY, HOUR
from benchmarks.peer.ledger import GROUPS, KINDS, Ledger
from benchmarks.peer.numbering import NOBODY
from benchmarks.peer.tally import Tally
from benchmarks.peer.today import HAS_PAYEE, IS_CHECK, IS_OUTFLOW, is_quick_outflow

# Logarithms are summed as whole multiples of this, so that a day leaves a window exactly as it entered.
LOG_UNIT = 1e-4


@dataclass(frozen=True)
class Measures:
    counts: dict[str, Tally]
    cents: dict[str, Tally]
    last_moment: Tally
    log_amount: Tally
    log_squared: Tally

    @classmethod
    def of(cls, ledger: Ledger, first: int) -> Self:
        for day in ledger.days.keys() & range(first - 14, max(ledger.days) + 1):
            ledger.days[day] = ledger.days[day].with_columns(is_quick=is_quick_outflow(ledger.days[day]))

        kind, spent, first_of_pair = pl.col("kind"), pl.col("is_spent"), pl.col("is_first")
        is_small = pl.col("cents") <= ledger.kit.small_cash_amount * 100
        small_cash, small_deposit = ((kind == name) & is_small for name in ("cash_withdrawal", "cash_deposit"))
        spending = {group: spent & (pl.col("group") == number) for number, group in enumerate(GROUPS)}
        spending |= {"spent": spent, "outflow": IS_OUTFLOW, "quick_outflow": pl.col("is_quick")}
        operations = {name: kind == name for name in KINDS} | {
            "operations": None,
            "small_cash": small_cash,
            "small_deposit": small_deposit,
            "tests": IS_CHECK | small_cash | small_deposit,
            "night": pl.col("at") % DAY < 6 * HOUR,
            "declined": pl.col("is_declined"),
            "blocked": pl.col("is_blocked"),
            "new_pairs": first_of_pair,
            "new_payees": first_of_pair & HAS_PAYEE,
            "new_merchants": first_of_pair & ~HAS_PAYEE,
        }
        payer, payee = partial(Tally, ledger, "customer"), partial(Tally, ledger, "payee")
        merchant = partial(Tally, ledger, "merchant", pl.col("merchant") != NOBODY)
        log = ((pl.col("cents").abs() / 100).log1p() / LOG_UNIT).round()
        return cls(
            counts={name: payer(where) for name, where in (operations | spending).items()}
            | {
                "active_days": Tally(ledger, pl.col("customer").unique()),
                "in": payee(HAS_PAYEE),
                "new_payers": payee(HAS_PAYEE & first_of_pair),
                "blocked_in": payee(HAS_PAYEE & pl.col("is_blocked")),
                "sales": merchant(),
            },
            cents={name: payer(where, "cents") for name, where in spending.items()}
            | {
                "in": payee(HAS_PAYEE & spent, "cents"),
                "attempted_in": payee(HAS_PAYEE, "cents"),
                "from_new_payers": payee(HAS_PAYEE & pl.col("is_new"), "cents"),
                "sales": merchant("cents"),
            },
            last_moment=payer(None, "at"),
            log_amount=payer(spent, log),
            log_squared=payer(spent, log * log),
        )
