# For `dbt build` in this folder, on the workspace that `make demo` leaves in the checkout.
fraudmart:
  target: fraudmart_demo
  outputs:
    fraudmart_demo:
      type: duckdb
      path: ../demo/warehouse.duckdb
      threads: 1
