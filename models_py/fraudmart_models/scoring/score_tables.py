"""Adds the scores that some days lack. Rows that have a score keep it, so each function can be run again."""

from datetime import date, timedelta
from functools import partial

from fraudmart_models.registry.features import Target, inputs, select_list
from fraudmart_models.scoring.batches import FOR_POLICIES, KEPT, score_customers, score_transactions
from fraudmart_models.scoring.scoring_plan import Pair, ScoringPlan
from fraudmart_warehouse.workspace.score_fingerprint import score_fingerprint
from fraudmart_warehouse.workspace.warehouse import Warehouse

MOST_LISTED_IDS = 20_000


def add_customer_scores(
    warehouse: Warehouse, pairs: dict[Target, Pair], first: date, last: date, is_next_day: bool = False
) -> None:
    """Both models of customers, in one pass. A past day's other rows exist for training, and get no score."""
    pairs = {target: pair for target, pair in pairs.items() if target != "transaction"}
    if not pairs:
        return
    names = list(dict.fromkeys(name for pair in pairs.values() for name in pair.features))
    scores, in_span = f"{warehouse.ml}.drop_scores", f"as_of between date '{first}' and date '{last}'"
    is_wanted = in_span if is_next_day else f"{in_span} and _is_paid"
    if warehouse.value(f"select 1 from {scores} where {in_span} limit 1"):
        lacks_score = f"""not exists (
            select 1 from {scores} as s where s.{in_span} and s.customer_id = f.customer_id and s.as_of = f.as_of
        )"""
        mornings = f"(select *, is_paid as _is_paid from {warehouse.state}.customer_spine)"
        is_listed = _is_listed(warehouse, "customer_id", f"{mornings} as f where {is_wanted} and {lacks_score}")
        is_wanted += f" and {is_listed} and {lacks_score}"
    unscored = f"""select f.customer_id, f.as_of, {select_list(warehouse, names)}
        from {inputs(warehouse, "drop")} as f where {is_wanted}"""
    warehouse.engine.append_mapped(scores, unscored, partial(score_customers, pairs))


def score_next_day(warehouse: Warehouse, plan: ScoringPlan) -> None:
    """The customers' scores for the day after "now" are renewed until that day has transactions."""
    next_day = (warehouse.last_day() or date.min) + timedelta(1)
    with warehouse.engine.atomic():
        warehouse.engine.replace_days(f"{warehouse.ml}.drop_scores", "as_of", next_day, date.max, None)
        add_customer_scores(warehouse, plan.pairs(plan.versions(next_day)), next_day, next_day, is_next_day=True)


def add_transaction_scores(
    warehouse: Warehouse, plan: ScoringPlan, pairs: dict[Target, Pair], first: date, last: date, is_late: bool
) -> int:
    """Returns how many were added. Late rows compete for the next new day's queue, as their own is settled."""
    scores, between = f"{warehouse.ml}.transaction_scores", f"between date '{first}' and date '{last}'"
    count = f"select count(*) from {scores} where day {between}"
    count_before = warehouse.value(count)
    drop_scores = f"select * from {warehouse.ml}.drop_scores where as_of {between}"
    on_record = warehouse.engine.rows(
        f"select distinct model_version from ({drop_scores}) as d where model_version is not null order by 1"
    )
    versions = [pairs["drop"].champion.version] if "drop" in pairs else []
    drop_models = [plan.load(each) for each in dict.fromkeys(versions + [row["model_version"] for row in on_record])]

    names = list(dict.fromkeys(KEPT + FOR_POLICIES + pairs["transaction"].features))
    next_queue = warehouse.value(f"select max(day) + 1 from {warehouse.ml}.scored_days")
    wanted, is_listed = f"{warehouse.state}.ledger as ledger where day {between}", "true"
    if count_before:
        wanted += f""" and not exists (
            select 1 from {scores} as s where s.day {between} and s.transaction_id = ledger.transaction_id
        )"""
        is_listed = _is_listed(warehouse, "transaction_id", wanted)
    unscored = f"""
        select {select_list(warehouse, names)}, {f"date '{next_queue}'" if is_late else "f.day"} as queue_day,
            input_fingerprint, d.score as payee_drop_score, d.model_version as drop_model_version,
            d.challenger_score as challenger_drop_score, d.challenger_version as challenger_drop_version,
            d.customer_score as payee_customer_score, d.customer_model_version, d.challenger_customer_score,
            d.challenger_customer_version, overrides.is_blocked as is_blocked_by_override, overrides.decided_by,
            overrides.is_payee_confirmed
        from (select * from {inputs(warehouse, "transaction")} where {is_listed}) as f
        join (
            select transaction_id, {score_fingerprint(warehouse.engine, "ledger")} as input_fingerprint
            from {wanted} and {is_listed}
        ) as fingerprints on f.transaction_id = fingerprints.transaction_id
        left join ({drop_scores}) as d on f.receiver_id = d.customer_id and f.day = d.as_of
        left join (select * from {warehouse.state}.overrides where day {between}) as overrides
            on f.transaction_id = overrides.transaction_id
        where f.day {between}"""
    warehouse.engine.append_mapped(scores, unscored, partial(score_transactions, pairs["transaction"], drop_models))
    return warehouse.value(count) - count_before


def _is_listed(warehouse: Warehouse, key: str, rows: str) -> str:
    """A condition that names these rows, if they are few. The engine applies it before it joins the features."""
    found = warehouse.engine.rows(f"select distinct {key} from {rows} limit {MOST_LISTED_IDS + 1}")
    if not 0 < len(found) <= MOST_LISTED_IDS:
        return "true" if found else "false"
    return f"{key} in ({', '.join(warehouse.engine.text(row[key]) for row in found)})"
