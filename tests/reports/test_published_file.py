import shutil
import subprocess
import sys
from datetime import timedelta

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import cli, configure, load_frames, query, table

COMMENTS = "select table_name, column_name, comment from duckdb_columns() where schema_name = 'risk' order by all"
OLD_CLIENT = """
import sys, duckdb, sqlalchemy as sa
engine = sa.create_engine(f"duckdb:///{sys.argv[1]}", connect_args={"read_only": True})
with engine.connect() as connection:
    names = sa.inspect(connection).get_table_names(schema="risk")
    for name in names:
        connection.execute(sa.text(f"select * from risk.{name}")).all()
    fbp = connection.scalar(sa.text("select fbp from risk.fbp_fpr_monthly where is_mature"))
print(duckdb.__version__, len(names), fbp)
"""


def ask(file, sql):
    with duckdb.connect(file, read_only=True) as connection:
        return connection.sql(sql).pl()


def published(workspace):
    return workspace.published / "fraudmart.duckdb"


def test_it_holds_every_view_under_any_file_name(scored_bank, tmp_path):
    copy = shutil.copy(published(scored_bank), tmp_path / "fraud report (1).db")
    for name in set(table(scored_bank, COMMENTS)["table_name"]):
        assert len(ask(copy, f"from risk.{name}")) > 0 or name in ("replaced_scores", "withdrawn_alerts", "fairness"), (
            name
        )
        assert_frame_equal(
            ask(copy, f"from risk.{name}"), table(scored_bank, f"from risk.{name}"), check_row_order=False
        )


def test_every_column_is_described_in_the_warehouse_and_the_file(small_bank):
    comments = table(small_bank, COMMENTS)
    assert [row for row in comments.rows() if not row[2]] == []
    assert ("fbp_fpr_daily", "blocked_fraud", "Blocks of fraud (F)") in comments.rows()
    assert_frame_equal(ask(published(small_bank), COMMENTS), comments)

    described = "select {0}_name as name, comment from duckdb_{0}s() where schema_name = 'risk' order by 1"
    views = table(small_bank, described.format("view"))
    assert all(views["comment"])
    assert_frame_equal(ask(published(small_bank), described.format("table")), views)


def test_only_the_row_level_views_are_bounded(unlabelled_bank):
    def days(view, column):
        rows = ask(published(unlabelled_bank), f"select distinct day({column}) from risk.{view} order by 1")
        return rows.to_series().to_list()

    assert query(unlabelled_bank, "select min(day) as first from risk.transaction_risk") == [{"first": "2025-03-08"}]
    assert days("transaction_risk", "occurred_at") == days("alerts", "alert_date") == [9, 10]
    assert days("fbp_fpr_daily", "period") == list(range(1, 11))
    assert days("freshness", "as_of") == [11]


def test_every_view_gives_the_same_digits_on_any_number_of_threads(scored_bank):
    """Otherwise a server would be sent rows that have not changed."""
    with duckdb.connect(scored_bank.database_file, read_only=True) as connection:
        for (name,) in connection.sql("select view_name from duckdb_views() where schema_name = 'risk'").fetchall():
            readings = set()
            for threads in (1, 3, 8):
                connection.execute(f"set threads = {threads}")
                readings.add(tuple(connection.sql(f"from risk.{name} order by all").fetchall()))
            assert len(readings) == 1, name


def test_parquet_files_equal_the_tables(small_bank):
    files = {path.stem: path for path in (small_bank.published / "parquet").iterdir()}
    assert files.keys() == set(table(small_bank, COMMENTS)["table_name"])
    for name, path in files.items():
        assert_frame_equal(pl.read_parquet(path), ask(published(small_bank), f"from risk.{name}"))


@pytest.mark.packaging
def test_sqlalchemy_reads_it_with_an_old_client(small_bank, tmp_path):
    python = tmp_path / "client/bin/python"
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "client"], check=True)
    # The oldest DuckDB with a build for this Python.
    wanted = ["--only-binary=:all:", "duckdb==1.4.2", "duckdb-engine==0.17.0", "sqlalchemy==2.0.36"]
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-compile", *wanted], check=True)
    answer = subprocess.check_output([python, "-c", OLD_CLIENT, published(small_bank)], text=True)
    assert answer.split() == ["1.4.2", str(table(small_bank, COMMENTS)["table_name"].n_unique()), "200.0"]


def test_a_tool_that_wrote_to_the_old_file_does_not_spoil_the_new_one(bank_copy):
    file = published(bank_copy)
    ask_and_die = "import duckdb, os, sys; held = duckdb.connect(sys.argv[1]); held.execute(sys.argv[2]); os._exit(0)"
    statements = "create table notes (a text); checkpoint; insert into notes values ('x')"
    subprocess.run([sys.executable, "-c", ask_and_die, file, statements], check=True)
    cli(bank_copy, "score", "--from", table(bank_copy, "select last_day from risk.freshness").item())
    assert "behind the warehouse" in cli(bank_copy, "status").out
    cli(bank_copy, "publish")
    assert len(ask(file, "from risk.freshness")) == 1
    assert "behind the warehouse" not in cli(bank_copy, "status").out


@pytest.mark.slow
def test_kept_scores_equal_the_view_as_days_are_added_corrected_and_leave_the_window(bank_copy):
    last = table(bank_copy, "select last_day from risk.freshness").item()

    def check_after(*commands):
        for command in (*commands, ["publish"]):
            cli(bank_copy, *command)
        window = "from risk.transaction_risk where day > (select max(day) - 10 from ml.scored_days) order by all"
        assert_frame_equal(
            ask(published(bank_copy), "from risk.transaction_risk order by all"), table(bank_copy, window)
        )

    configure(bank_copy, publish_days=10)
    check_after()
    rows = table(
        bank_copy, f"select transaction_id, occurred_at, customer_id, amount from state.ledger where day = '{last}'"
    ).head(3)
    for days in (-4, 2):
        moved = rows.with_columns(pl.col("occurred_at") + timedelta(days), pl.col("transaction_id") + str(days))
        load_frames(bank_copy, {"transactions": moved})
        check_after(["score"])
    # Taking back the last day brings older ones into the window again.
    check_after(["unload", query(bank_copy, "select max(batch) as n from raw.loads")[0]["n"]], ["score"])
    load_frames(bank_copy, {"transactions": rows.with_columns(pl.col("amount") + 1)}, "--update")
    check_after(["score"])
