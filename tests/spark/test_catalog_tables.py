"""Training and backtests on Spark, from a table that was in the catalog already."""

import json

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import AS_OF, BANK, cli, load_frames, query, simulated
from two_engines import FEATURES, FIGURES, SCORES, assert_same, rows_of

from fraudmart_warehouse.opening import create_workspace, writing

pytestmark = [pytest.mark.spark, pytest.mark.spark_long]


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("catalog")
    bank = dict(simulated(BANK))
    everything = bank.pop("transactions").filter(pl.col("occurred_at").dt.date() <= AS_OF)
    # A fifth are in another currency, at a rate that puts many amounts on a half in the fifth place.
    currency = pl.when(pl.int_range(pl.len()) % 5 == 0).then(pl.lit("USD")).otherwise(pl.lit("EUR"))
    transactions = everything.with_columns(currency=currency)
    bank["rates"] = [{"currency": "USD", "rate": 0.925}]
    settings = {"label_maturity_days": 7, "base_currency": "EUR", "timezone": "Asia/Tokyo"}

    duck = create_workspace(tmp_path / "duck", **settings)
    load_frames(duck, {"rates": bank["rates"], "transactions": transactions} | bank)
    own = {"transactions": {"table": "core.payments", "columns": {"occurred_at": "paid_at"}}}
    spark = create_workspace(tmp_path / "spark", engine="spark", inputs=own, **settings)
    instants = transactions.with_columns(paid_at=pl.col("occurred_at").dt.replace_time_zone("Asia/Tokyo"))
    instants.drop("occurred_at").write_parquet(path := tmp_path / "payments.parquet")
    with writing(spark.root) as warehouse:
        warehouse.engine.execute("create schema core")
        warehouse.engine.execute(f"create table core.payments using parquet location '{path}'")
    load_frames(spark, bank)
    return duck, spark


def test_a_model_trained_on_catalog_tables_scores_on_duckdb(banks):
    duck, spark = banks
    cli(spark, "train", "--as-of", AS_OF)
    cli(spark, "score")
    cli(duck, "models", "copy", spark.root)
    cli(duck, "score")
    assert query(duck, "select distinct method, is_anomaly from risk.model_versions") == [
        {"method": "xgboost", "is_anomaly": False}
    ]
    for relation in FEATURES + SCORES + FIGURES:
        assert_same(rows_of(duck, relation), rows_of(spark, relation), tolerance=1e-5)


def test_a_backtest_gives_the_same_figures(banks):
    duck, spark = (pl.DataFrame(json.loads(cli(each, "backtest", "--format", "json").out)) for each in banks)
    assert len(duck) > 10
    assert_frame_equal(spark, duck, rel_tol=1e-6)
