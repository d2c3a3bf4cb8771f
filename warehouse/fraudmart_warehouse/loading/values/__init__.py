"""SQL that turns a file's values into a column's. Each expression gives null for a value it cannot read."""
