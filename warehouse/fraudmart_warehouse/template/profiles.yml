fraudmart:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: warehouse.duckdb
      threads: 1  # DuckDB already spreads each query over all cores.
