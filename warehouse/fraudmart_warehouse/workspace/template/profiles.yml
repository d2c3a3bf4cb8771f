fraudmart:
  target: duckdb  # fraudmart keeps this equal to the `engine` setting.
  outputs:
    duckdb:
      type: duckdb
      path: warehouse.duckdb
      threads: 2  # dbt prepares one model while DuckDB runs another. Each query uses all cores.
    spark:
      type: spark
      method: session
      host: unused  # The cluster comes from Spark's own settings.
      schema: default
      threads: 1
      # The SQL depends on these.
      server_side_parameters:
        spark.sql.ansi.enabled: "false"
        # Inferring filters through the features' many joins and aliases would use up the driver's memory.
        spark.sql.constraintPropagation.enabled: "false"
        # Hive cannot filter on a name such as _batch, so Spark picks those partitions itself.
        spark.sql.hive.metastorePartitionPruningFallbackOnException: "true"
        spark.sql.hive.metastorePartitionPruningFastFallback: "true"
        spark.sql.session.timeZone: UTC
        spark.sql.sources.partitionOverwriteMode: dynamic
        spark.sql.timestampType: TIMESTAMP_NTZ
        spark.sql.variable.substitute: "false"
