"""The workspace: settings, loading, the gateway to dbt, engines and publishing."""
