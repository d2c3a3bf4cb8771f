"""A few late rows rebuild only their parties' rows, and every table still equals a full refresh."""

import random
from datetime import datetime, time, timedelta

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import cli, dbt, known_between, load_frames, new_workspace, query, simulated, table, with_incoming_legs

from fraudmart_models.simulation.bank import BankSpec

SPEC = BankSpec(customers=400, days=48, seed=6)
LOGS = ("builds", "input_changes", "late_parties")
PARTY_MODELS, TRANSACTION_MODELS = 16, 1


def morning(number):
    return datetime.combine(SPEC.date_of(number), time())


def stored_tables(workspace):
    listed = f"""select schema_name || '.' || table_name as name from duckdb_tables()
        where schema_name in ('state', 'marts') and table_name not in {LOGS}"""
    return {each["name"]: table(workspace, f"from {each['name']} order by all") for each in query(workspace, listed)}


def build_and_count_patches(workspace):
    stored = [f"package:fraudmart,config.materialized:{kind}" for kind in ("by_day", "table", "incremental")]
    return dbt(workspace.root, "run", "--select", *stored).count("late parties from")


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(1, 5))])
def test_patched_tables_equal_a_full_refresh(tmp_path, seed):
    draw, bank = random.Random(seed), simulated(SPEC)
    workspace = new_workspace(tmp_path, label_maturity_days=7)
    transactions = with_incoming_legs(bank["transactions"])
    history = transactions.filter(pl.col("occurred_at").is_between(morning(20), morning(45), closed="left"))
    transfers, others = (history.filter(pl.col("payee_id").is_not_null() == side) for side in (True, False))
    blocks = bank["decisions"].filter(decision="blocked").join(history, "transaction_id", "semi")
    held_back = pl.concat(
        [
            transfers.sample(30, seed=seed),
            others.sample(12, seed=seed),
            history.join(blocks.head(3), "transaction_id", "semi"),
            history.join(bank["labels"].filter(outcome="fraud"), "transaction_id", "semi").tail(3),
        ]
    ).unique(maintain_order=True)
    # Two are of customers who are not known yet, and one is a purchase from somebody who is a payee too.
    strangers = transfers.sample(2, seed=seed + 1).with_columns(
        pl.col("transaction_id", "customer_id") + "'s {{ new }}"
    )
    purchase = (
        transfers.filter(pl.col("amount") > 0)
        .tail(1)
        .with_columns(
            pl.col("transaction_id") + " shop",
            pl.col("occurred_at") - timedelta(4),
            kind=pl.lit("purchase"),
            merchant_id="payee_id",
            payee_id=pl.lit(None, pl.String),
        )
    )
    late = pl.concat([held_back, strangers, purchase], how="vertical_relaxed")
    late = late.with_columns(turn=pl.Series([draw.randrange(3) for _ in range(len(late))]))
    frames = bank | {"transactions": transactions.join(held_back, "transaction_id", "anti")}
    frames["decisions"] = bank["decisions"].join(blocks.tail(3), "transaction_id", "anti")
    load_frames(workspace, known_between(frames, end=morning(45)), "--no-negate")
    cli(workspace, "build")

    # With one new day, with none, and with two.
    for turn, (first, end) in enumerate([(45, 46), (46, 46), (46, 48)]):
        new, rows = known_between(frames, morning(first), morning(end)), late.filter(turn=turn).drop("turn")
        decisions = [new["decisions"], frames["decisions"].join(rows, "transaction_id", "semi"), blocks.tail(3)[turn]]
        new["transactions"] = pl.concat([new["transactions"], rows], how="vertical_relaxed")
        load_frames(workspace, new | {"decisions": pl.concat(decisions)}, "--no-negate")
        assert build_and_count_patches(workspace) == PARTY_MODELS + TRANSACTION_MODELS

    # Reports on old transactions: two frauds are cleared, and two others are reported for the first time.
    cleared = history.join(bank["labels"].filter(outcome="fraud"), "transaction_id", "semi").head(2)
    unreported = history.join(bank["labels"], "transaction_id", "anti").sample(2, seed=seed)
    labels = pl.concat([cleared, unreported]).select(
        "transaction_id",
        outcome=pl.Series(["genuine"] * 2 + ["fraud"] * 2),
        reported_at=morning(48) - timedelta(hours=1),
    )
    load_frames(workspace, {"labels": labels})
    assert build_and_count_patches(workspace) == TRANSACTION_MODELS

    patched = stored_tables(workspace)
    cli(workspace, "build", "--full-refresh")
    for name, rows in stored_tables(workspace).items():
        assert_frame_equal(patched[name], rows, check_exact=name != "state.feed_days")


@pytest.mark.slow
def test_a_day_that_had_no_rows_and_a_correction_are_rebuilt_for_everyone(tmp_path):
    workspace, rows = new_workspace(tmp_path, label_maturity_days=7), simulated(SPEC)["transactions"]
    is_missing = pl.col("occurred_at").dt.date() == SPEC.date_of(31)
    load_frames(workspace, {"transactions": rows.filter(~is_missing)})
    cli(workspace, "build")
    load_frames(workspace, {"transactions": rows.filter(is_missing).head(2)})
    assert build_and_count_patches(workspace) == 0
    load_frames(workspace, {"transactions": rows[-2000].with_columns(customer_id=pl.lit("other"))}, "--update")
    assert build_and_count_patches(workspace) == 0


@pytest.mark.slow
def test_more_labels_than_can_be_listed_are_patched_in_too(tmp_path):
    workspace = new_workspace(tmp_path, label_maturity_days=7)
    rows = simulated(BankSpec(customers=600, days=48, seed=6))["transactions"]
    labels = rows.select("transaction_id", outcome=pl.lit("genuine"), reported_at="occurred_at")
    load_frames(workspace, {"transactions": rows, "labels": labels.head(1)})
    cli(workspace, "build")
    load_frames(workspace, {"labels": labels.slice(1)})
    assert len(labels) > 21_000
    assert build_and_count_patches(workspace) == TRANSACTION_MODELS
    assert query(workspace, "select count(*) as size from state.label_history") == [{"size": len(labels)}]
