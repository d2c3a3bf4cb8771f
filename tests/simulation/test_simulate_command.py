"""`fraudmart simulate` and the files it writes."""

from datetime import date

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import cli

from fraudmart_models.simulation.bank import TABLES, BankSpec, simulate

SPEC = BankSpec(customers=800, days=6, start=date(2024, 12, 29), seed=3, shift_day=4, hub_share=0.05)
OPTIONS = ["--customers=800", "--days=6", "--start=2024-12-29", "--seed=3", "--shift-day=4", "--hub-share=0.05"]


def test_it_writes_the_input_tables_and_not_the_truth(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = cli(tmp_path, "simulate", *OPTIONS)
    bank, folder = simulate(SPEC), tmp_path / "simulated"
    assert f"Wrote {bank.transactions.height:,} transactions" in result.err
    assert {path.stem for path in folder.iterdir()} == set(TABLES)
    for table in TABLES:
        assert_frame_equal(pl.read_parquet(folder / f"{table}.parquet"), getattr(bank, table))


def test_daily_files_hold_what_became_known_that_day(tmp_path):
    cli(tmp_path, "simulate", tmp_path, *OPTIONS, "--daily")
    bank = simulate(SPEC)
    for day in map(SPEC.date_of, range(SPEC.days)):
        transactions = bank.transactions.filter(pl.col("occurred_at").dt.date() == day)
        expected = {
            "transactions": transactions,
            "decisions": bank.decisions.join(transactions, on="transaction_id", how="semi", maintain_order="left"),
            "labels": bank.labels.filter(pl.col("reported_at").dt.date() == day),
            "customers": bank.customers.filter(pl.col("opened_at").dt.date().clip(SPEC.start) == day),
        }
        for table, rows in expected.items():
            assert_frame_equal(pl.read_parquet(tmp_path / table / f"{day}.parquet"), rows)


@pytest.mark.parametrize("name, layout", [("labels.parquet", []), ("labels/2025-01-01.parquet", ["--daily"])])
def test_it_never_overwrites(tmp_path, name, layout):
    kept = tmp_path / name
    kept.parent.mkdir(exist_ok=True)
    kept.write_text("mine")
    assert "already exists" in cli(tmp_path, "simulate", tmp_path, *layout, code=1).err
    assert [path.read_text() for path in tmp_path.rglob("*.parquet")] == ["mine"]


@pytest.mark.parametrize(
    "option, message",
    [
        ("--customers=0", "at least one customer"),
        ("--seed=-1", "0 or more"),
        ("--shift-day=90", "from 0 to 89"),
        ("--hub-share=0.5", "from 0 to 0.4"),
    ],
)
def test_an_impossible_bank_is_refused(tmp_path, option, message):
    assert message in cli(tmp_path, "simulate", tmp_path, option, code=1).err
