"""Customers on some morning, each known to have been a drop or not. The customer model learns from these.

A drop who was found on a known day is studied on the mornings before it, so that their features hold only what scoring
would have had. The undated labels of the first load are a list, and are studied on the morning after it was made.
"""

from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from fraudmart_models.registry.features import feature_names, inputs, select_list
from fraudmart_models.registry.model import frame
from fraudmart_models.training.sampling import Examples, drawn, spans_of, stratum_sizes
from fraudmart_warehouse.workspace.warehouse import Warehouse

# How long before being found a customer is taken to have been a drop.
DROP_DAYS = 30
# Fewer will do than for transactions, as each drop gives several days' rows.
MIN_CUSTOMERS = 10
STRATA = {"positive": 50_000, "labelled": 50_000, "paid": 30_000, "sampled": 30_000}
# Some customers who are not on the list are drops too, and a large sample would teach the model to pass those.
UNLISTED_PER_DROP, MIN_UNLISTED = 5, 1_000


@dataclass(frozen=True)
class CustomerExamples(Examples):
    is_list: bool = False

    def count_customers(self, is_drop: bool) -> int:
        return _count_customers(self.rows, is_drop)

    @property
    def is_enough(self) -> bool:
        return min(self.count_customers(True), self.count_customers(False)) >= MIN_CUSTOMERS


def customer_examples(warehouse: Warehouse, as_of: date) -> CustomerExamples:
    """The two kinds of rows count drops differently, so only the kind with more of them calibrates the model."""
    names = feature_names(warehouse, "customer")
    dated, listed = _before_findings(warehouse, as_of, names), _on_the_list(warehouse, as_of, names)
    is_list = _count_customers(listed, True) > _count_customers(dated, True)
    both = pl.concat([dated, listed]).sort("day", "customer_id")
    main = (listed if is_list else dated).sort("day", "customer_id")
    return CustomerExamples(main if _count_customers(main, True) >= MIN_CUSTOMERS else both, names, both, is_list)


def _count_customers(rows: pl.DataFrame, is_drop: bool) -> int:
    return rows.filter(is_positive=is_drop)["customer_id"].n_unique()


def _standing(warehouse: Warehouse, relation: str, as_of: date) -> str:
    return (
        f"select * from {warehouse.state}.{relation} where known_day < date '{as_of}' and until_day >= date '{as_of}'"
    )


def _before_findings(warehouse: Warehouse, as_of: date, names: list[str]) -> pl.DataFrame:
    """Nobody is a drop until found to be one, but only on days after which drops were being found."""
    state, limit = warehouse.state, warehouse.settings.training_days
    drops = f"""(
        select customer_id, min(known_day) as found_day, min(known_day) = min(list_day) as is_only_listed
        from ({_standing(warehouse, "known_drops", as_of)}) as known
        left join (
            select customer_id, min(known_day) as list_day from {state}.customer_findings where is_listed group by 1
        ) as listed using (customer_id)
        group by customer_id
    ) as drops"""
    found = warehouse.engine.rows(f"select distinct found_day from {drops} where is_only_listed is not true")
    days = {each["found_day"] - timedelta(back) for each in found for back in range(DROP_DAYS)}
    first = as_of - timedelta(limit) if limit else date.min
    sizes = warehouse.engine.rows(
        f"select day, count(*) as size from {state}.customer_mornings group by day order by day"
    )
    chosen = [(each["day"], each["size"]) for each in sizes if each["day"] in days and each["day"] >= first]
    in_days = ", ".join(f"date '{day}'" for day, _ in chosen) or "null"
    judged = f"""
        select customer_id, day, draw, found_day is not null as is_positive,
            case when is_paid or is_labelled then 1 else sample_days end as days_stood_for,
            case when found_day is not null then 'positive' when is_labelled then 'labelled' when is_paid then 'paid'
                else 'sampled' end as stratum
        from {state}.studied_mornings left join {drops} using (customer_id)
        where day in ({in_days}) and is_only_listed is not true
            and (found_day is null or found_day between day and day + {DROP_DAYS - 1})"""
    sample = drawn(judged, stratum_sizes(warehouse, [judged]), STRATA)
    parts = [
        f"""select day, f.customer_id, is_positive, weight * days_stood_for as weight, {select_list(warehouse, names)}
        from (select * from ({sample}) as sample where day between date '{first}' and date '{last}') as sample
        join (select * from {inputs(warehouse, "customer")} where as_of between date '{first}' and date '{last}') as f
        on sample.customer_id = f.customer_id and day = as_of
        where is_known_drop = 0"""
        for first, last in spans_of((day, 3 * size) for day, size in chosen)
    ]
    return _read(warehouse, parts, names)


def _on_the_list(warehouse: Warehouse, as_of: date, names: list[str]) -> pl.DataFrame:
    """A list that names most customers says nothing of the rest. Beside a shorter one, they count as no drops."""
    findings = f"{warehouse.state}.customer_findings"
    morning = warehouse.value(f"select max(study_day) from {findings} where is_listed and study_day <= date '{as_of}'")
    if morning is None:
        return _read(warehouse, [], names)
    judged = f"""
        select f.*, coalesce(is_drop, false) as is_positive,
            case when is_drop then 'positive' when not is_drop then 'labelled' else 'unlisted' end as stratum
        from (select * from {inputs(warehouse, "customer")} where as_of = date '{morning}' and customer_id != '') as f
        left join (
            select customer_id, is_drop from ({_standing(warehouse, "customer_findings", as_of)}) as standing
            where customer_id in (select customer_id from {findings} where is_listed)
        ) as listed using (customer_id)
        where is_drop is not null
            or customer_id not in (select customer_id from ({_standing(warehouse, "known_drops", as_of)}) as known)"""
    sizes = stratum_sizes(warehouse, [judged])
    is_census = sizes["labelled"] + sizes["positive"] >= sizes["unlisted"] and sizes["labelled"] >= MIN_CUSTOMERS
    unlisted = min(max(UNLISTED_PER_DROP * sizes["positive"], MIN_UNLISTED), STRATA["sampled"])
    sample = drawn(judged, sizes, STRATA | ({} if is_census else {"unlisted": unlisted}))
    query = f"""select as_of as day, customer_id, is_positive, weight, {select_list(warehouse, names)}
        from ({sample}) as f"""
    return _read(warehouse, [query], names)


def _read(warehouse: Warehouse, queries: list[str], names: list[str]) -> pl.DataFrame:
    """A few rows stand for very many, so they are fitted as equals. Calibration then restores the true rate."""
    context = {"day": pl.Date, "customer_id": pl.String, "is_positive": pl.Boolean, "weight": pl.Float64}
    empty = pl.DataFrame(schema=context | dict.fromkeys(names, pl.Float32))
    parts = (frame(warehouse.engine.read(query)).cast(empty.schema) for query in queries)
    return pl.concat([empty, *parts]).with_columns(fit_weight=pl.lit(1.0))
