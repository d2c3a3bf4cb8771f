"""From the bank's servers, through `run`, to the bank's servers."""

import io
import json
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import BANK, cli, configure, query, simulated, table

from fraudmart_warehouse.opening import writing
from fraudmart_warehouse.publishing.postgres_tables import postgres_type

NEW_DAY = BANK.date_of(BANK.days)
DESCRIBED = """select relname, attname, format_type(atttypid, atttypmod), col_description(attrelid, attnum),
        obj_description(attrelid, 'pg_class')
    from pg_class join pg_attribute on attrelid = pg_class.oid and attnum > 0
    where relnamespace = 'risk'::regnamespace and relkind = 'r' and relname <> '_published_days'"""


def assert_level(workspace, database):
    """Every view of the warehouse is in PostgreSQL, with the same rows, types and comments."""
    described = table(
        workspace,
        """select view_name, column_name, data_type, columns.comment as about_column, views.comment
        from duckdb_views() as views join duckdb_columns() as columns on view_oid = table_oid
        where views.schema_name = 'risk'""",
    ).rows()
    assert sorted(database(DESCRIBED)) == sorted((*row[:2], postgres_type(row[2]), *row[3:]) for row in described)
    for view in {row[0] for row in described}:
        rows = table(workspace, f"from risk.{view}")
        found = database(f"""select "{'", "'.join(rows.columns)}" from risk.{view}""")
        assert_frame_equal(pl.DataFrame(found, rows.schema, orient="row"), rows, check_row_order=False)


def new_day():
    """The same weekday of the last week, once more."""
    bank = simulated(BANK)
    rows = bank["transactions"].filter(pl.col("occurred_at").dt.date() == NEW_DAY - timedelta(7))
    renamed = pl.col("transaction_id") + "-again"
    decisions = bank["decisions"].join(rows, "transaction_id", "semi").with_columns(renamed)
    return rows.with_columns(renamed, pl.col("occurred_at") + timedelta(7)), decisions


def kill_in_mid_publish(workspace, database):
    """The run has written other tables, and waits for this one."""
    with database.connect() as blocker:
        blocker.execute("lock table risk.transaction_risk in share mode")
        command = [Path(sys.executable).with_name("fraudmart"), "run", "--workspace", workspace.root]
        with subprocess.Popen(command, stderr=subprocess.PIPE) as run:
            while not database("select 1 from pg_locks where not granted"):
                assert run.poll() is None, run.stderr.read()
                time.sleep(0.1)
            run.kill()
        assert database("select 1 from pg_locks where relation = 'risk.fbp_fpr_daily'::regclass and granted")


@pytest.mark.slow
def test_a_daily_run_a_correction_a_kill_and_a_wrong_password(bank_copy, database, bucket, monkeypatch, files_holding):
    import adbc_driver_postgresql.dbapi

    transactions, decisions = new_day()
    with adbc_driver_postgresql.dbapi.connect(database.url, autocommit=True) as bank, bank.cursor() as cursor:
        cursor.adbc_ingest("postings", transactions.to_arrow())
    bucket.put("decisions/new.csv", decisions.write_csv())
    monkeypatch.setenv("BANK_DB", database.url)
    sources = {
        "transactions": {"url_env": "BANK_DB", "table": "postings", "update": True},
        "decisions": {"url": f"{bucket.url}/decisions"},
    }
    configure(bank_copy, daily_sources=sources, publish_url_env="BANK_DB", publish_parquet_url=f"{bucket.url}/out")
    cli(bank_copy, "run")
    assert database("select count(*) from risk.transaction_risk where day = %s", NEW_DAY) == [(len(transactions),)]
    assert_level(bank_copy, database)
    alerts = pl.read_parquet(io.BytesIO(bucket.get("out/alerts.parquet")))
    assert_frame_equal(alerts, table(bank_copy, "from risk.alerts"), check_row_order=False)

    figures = "select (select sum(amount) from risk.transaction_risk), (select sum(turnover) from risk.fbp_fpr_daily)"
    yesterdays = database(figures)
    database("update postings set amount = amount + 1 where amount > 100")
    kill_in_mid_publish(bank_copy, database)
    assert database(figures) == yesterdays
    assert "The views were not sent" in cli(bank_copy, "status").out

    monkeypatch.setenv("BANK_DB", database.server.url(database.name, password="hush-wrong"))
    assert "password authentication failed" in cli(bank_copy, "publish", code=1).err
    assert table(bank_copy, figures, published=True).rows() == table(bank_copy, figures).rows() != yesterdays
    assert "password authentication failed" in cli(bank_copy, "run", code=1).err

    monkeypatch.setenv("BANK_DB", database.url)
    cli(bank_copy, "run")
    assert_level(bank_copy, database)
    written_last = """select distinct day from risk.transaction_risk
        where xmin = (select xmin from risk.runs order by run_id desc limit 1)"""
    assert database(written_last) == [(NEW_DAY,)]

    # An id is replaced in place, which the log of scores does not show.
    customer = query(bank_copy, "select min(customer_id) as id from risk.transaction_risk")[0]["id"]
    with writing(bank_copy.root) as warehouse:
        warehouse.engine.rows(f"update ml.transaction_scores set customer_id = 'gone' where customer_id = '{customer}'")
    cli(bank_copy, "publish")
    assert database("select 1 from risk.transaction_risk where customer_id = %s", customer) == []
    assert database("select 1 from risk.transaction_risk where customer_id = 'gone'")
    assert "Nothing new" in cli(bank_copy, "run").err
    for secret in (database.server.password, "hush-wrong", "local-secret-key"):
        assert files_holding(bank_copy.root, secret) == []


@pytest.mark.soak
def test_a_run_whose_server_fails_says_so_in_the_file_and_the_next_one_finishes(bank_copy, database, monkeypatch):
    configure(bank_copy, publish_url_env="BANK_DB")
    assert "BANK_DB, which is not set" in cli(bank_copy, "run", code=1).err
    last = "select run_outcome, message from risk.runs order by run_id desc, position desc limit 1"
    outcome, message = table(bank_copy, last, published=True).row(0)
    assert outcome == "failed"
    assert "BANK_DB" in message
    monkeypatch.setenv("BANK_DB", database.url)
    cli(bank_copy, "run")
    assert_level(bank_copy, database)
    assert "writing 0 rows" in cli(bank_copy, "publish").err
    assert "writing 0 rows" not in cli(bank_copy, "publish", "--full-refresh").err


def test_the_export_kit_goes_to_object_storage(bank_copy, bucket):
    printed = cli(bank_copy, "models", "export", "--out", f"{bucket.url}/kit").out.split()
    assert sorted(printed) == [f"{bucket.url}/{key}" for key in bucket.listed()]
    lookup = pl.read_csv(bucket.get(f"kit/{json.loads(bucket.get('kit/kit.json'))['lookup']}"))
    assert len(lookup) == len(table(bank_copy, "from risk.drop_risk"))
    assert "Check the bucket's name" in cli(bank_copy, "models", "export", "--out", "s3://nothing", code=1).err
