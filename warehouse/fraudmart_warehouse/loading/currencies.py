"""Amounts in different currencies are converted or refused, never added up."""

from fraudmart_warehouse.engines.duck import text
from fraudmart_warehouse.errors import FraudmartError
from fraudmart_warehouse.loading.scratch import Scratch


def check_rates(scratch: Scratch, base_currency: str | None) -> None:
    """Fail unless every stored transaction can be converted. Call it before committing a change."""
    base = base_currency.upper() if base_currency else None
    # With no base currency, the first one seen may as well be the only one.
    usual = base or scratch.value("select currency from raw.transactions where currency is not null limit 1")
    if not usual or not scratch.run(f"select 1 from raw.transactions where currency <> {text(usual)} limit 1"):
        return
    starts = dict(scratch.run("select currency, min(coalesce(valid_from, '1900-01-01')) from raw.rates group by 1"))
    covered = ", ".join(map(text, [*starts, base or ""]))
    # Two scans, because each can skip most of the table: by currency, and by time.
    conditions = [f"currency not in ({covered})"]
    if starts:
        conditions.append(f"occurred_at < timestamp '{max(starts.values())}' and currency <> {text(base or '')}")
    lacking = {
        currency: first
        for condition in conditions
        for currency, first in scratch.run(
            f"select currency, min(occurred_at) from raw.transactions where {condition} group by 1"
        )
        if currency not in starts or first < starts[currency]
    }
    if lacking:
        needs = ", ".join(f"{currency} from {first}" for currency, first in sorted(lacking.items()))
        into = base or "the currency to report in, which itself needs a rate of 1 or the base_currency setting"
        raise FraudmartError(
            f"Amounts in more than one currency cannot be added up, and there would be no rate for {needs}. "
            "Nothing was changed. First run `fraudmart load rates FILE`, with the columns currency, rate and "
            f"optionally valid_from. A rate is the worth of one unit in {into}."
        )
