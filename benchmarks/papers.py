"""Joins the FROST paper's ten tables into one flat table for `fraudmart compare`.

python benchmarks/papers.py DATA/ten_tables ten_tables.parquet
"""

import argparse
from pathlib import Path

import polars as pl

# In an order in which each table's key has already been joined.
TABLES = {
    "fraud_indicators": "TransactionID",
    "amount_data": "TransactionID",
    "anomaly_scores": "TransactionID",
    "transaction_category_labels": "TransactionID",
    "transaction_metadata": "TransactionID",
    "merchant_data": "MerchantID",
    "customer_data": "CustomerID",
    "account_activity": "CustomerID",
    "suspicious_activity": "CustomerID",
}


def join_tables(folder: Path) -> pl.DataFrame:
    joined = pl.read_csv(folder / "transaction_records.csv")
    for name, key in TABLES.items():
        table = pl.read_csv(folder / f"{name}.csv", try_parse_dates=True)
        joined = joined.join(table, on=key, how="left", validate="m:1", maintain_order="left")
    return joined.drop("TransactionID", "CustomerID", "MerchantID", "Name", "Address", "MerchantName", "Location")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    join_tables(arguments.folder).write_parquet(arguments.output)
