"""The rival: fraudmart's features and scores from day-partitioned Parquet, with Polars, NumPy and XGBoost alone.

It shares no code with the product and keeps no state between runs. It covers what the simulator writes.
Days are numbered from 1970, moments are microseconds, money is cents, and a missing value is NaN.
"""
