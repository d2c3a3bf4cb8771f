"""Files into the `raw` tables: `readers` open them, `parsing` types their values and `merge` stores the rows."""
