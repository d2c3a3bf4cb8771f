"""The `fraudmart` command. Modules import their libraries inside each command, so that it starts quickly."""

import sys

import typer

from fraudmart_cli import loading, simulation, workspace
from fraudmart_cli.output import progress
from fraudmart_warehouse.errors import FraudmartError

app = typer.Typer(
    help="Fraud and money-mule scoring inside a SQL warehouse. Start with `fraudmart demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (workspace.init, loading.load, loading.unload, workspace.sql, simulation.simulate):
    app.command()(command)


def main() -> None:
    try:
        app()
    except Exception as error:
        # The engine's and the system's errors (bad SQL, a full disk) name their cause; anything else is our fault.
        if not isinstance(error, FraudmartError | OSError) and "duckdb" not in type(error).__module__:
            raise
        progress(f"Error: {error}")
        sys.exit(getattr(error, "exit_code", 1))
