"""The fraud can be learnt, though not from one column, and not once and for all."""

from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import average_precision_score
from xgboost import XGBClassifier

from fraudmart_models.simulation.bank import BankSpec, simulate

SPEC = BankSpec(customers=4000, days=100, shift_day=55)


def count_before(rows, events, owner, key, days):
    """For each row, how many events of the `owner` named in its `key` lie in the days before it."""
    running = events.select("occurred_at", pl.col(owner).alias(key), seen=pl.col(owner).cum_count().over(owner))

    def seen(ago):
        moments = rows.select(pl.col("occurred_at") - ago, key)
        return moments.join_asof(running, on="occurred_at", by=key, check_sortedness=False)["seen"].fill_null(0)

    return seen(timedelta(seconds=1)) - seen(timedelta(days=days))


@pytest.fixture(scope="module")
def table():
    """A sample of operations with their raw columns and simple history, and the weight that undoes the sampling."""
    bank = simulate(SPEC)
    everything = bank.transactions.with_columns(
        is_fraud=bank.truth["is_fraud"],
        times_paid=pl.col("transaction_id").cum_count().over("customer_id", "payee_id", "merchant_id"),
    )
    is_decided = pl.col("transaction_id").is_in(bank.decisions["transaction_id"].implode())
    weight = pl.when(pl.col("is_fraud") | is_decided).then(1).otherwise(8)
    rows = (
        everything.with_columns(weight=weight)
        .filter(pl.int_range(pl.len()) % pl.col("weight") == 0)
        .join(bank.decisions, on="transaction_id", how="left", maintain_order="left")
        .join(bank.customers, left_on="payee_id", right_on="customer_id", how="left", maintain_order="left")
    )
    at = pl.col("occurred_at")
    return rows.select(
        "is_fraud",
        "weight",
        "times_paid",
        pl.col("amount", "is_declined", "mcc").cast(pl.Float64),
        pl.col("kind", "channel", "customer_id", "payee_id", "merchant_id").rank("dense"),
        day=(at.dt.date() - SPEC.start).dt.total_days(),
        hour=at.dt.hour(),
        verdict=pl.col("decision").replace_strict({"warned": 1, "blocked": 2}, default=0),
        payee_age=(at - pl.col("opened_at")).dt.total_days(),
        payer_operations=count_before(rows, everything, "customer_id", "customer_id", 0.1),
        payee_inflows=count_before(rows, everything.filter(kind="transfer"), "payee_id", "payee_id", 7),
        **{
            f"payee_{kind}": count_before(rows, everything.filter(kind=kind), "customer_id", "payee_id", 14)
            for kind in ("balance_inquiry", "service", "cash_deposit", "purchase")
        },
    ).fill_null(-1)


def days(table, first, end):
    return table.filter(pl.col("day").is_between(first, end, closed="left"))


def precision(rows, score):
    return average_precision_score(rows["is_fraud"], score, sample_weight=rows["weight"])


def fit(rows):
    columns = rows.drop("is_fraud", "weight", "day", "customer_id", "payee_id", "merchant_id").columns
    model = XGBClassifier(n_estimators=120, max_depth=4, learning_rate=0.1, max_delta_step=2, n_jobs=1)
    model.fit(rows[columns].to_numpy(), rows["is_fraud"], sample_weight=rows["weight"])
    return lambda other: model.predict_proba(other[columns].to_numpy())[:, 1]


@pytest.fixture(scope="module")
def early_model(table):
    return fit(days(table, 0, 35))


@pytest.mark.parametrize("first, end", [(0, 55), (55, 100)])
def test_no_single_feature_solves_it(table, first, end):
    rows = days(table, first, end)
    for name in rows.drop("is_fraud", "weight").columns:
        # Each range of values scores its own fraud rate, so a rule of any shape would show.
        values = rows[name].to_numpy()
        ranges = np.digitize(values, np.unique(np.quantile(values, 1 - np.linspace(0, 1, 60) ** 2)))
        rate = rows.select((pl.sum("is_fraud") / pl.sum("weight")).over(pl.Series(ranges))).to_series()
        assert precision(rows, rate) < 0.25, name


def test_a_model_clearly_beats_the_existing_system(table, early_model):
    later = days(table, 35, 55)
    learnt = precision(later, early_model(later))
    assert 0.4 < learnt < 0.9
    assert learnt > 3 * precision(later, later["verdict"])


def test_after_the_shift_a_model_decays_and_retraining_restores_it(table, early_model):
    before, after = days(table, 35, 55), days(table, 82, 100)
    stale = precision(after, early_model(after))
    assert stale < precision(before, early_model(before)) / 2
    assert precision(after, fit(days(table, 0, 82))(after)) > max(0.4, 2 * stale)
