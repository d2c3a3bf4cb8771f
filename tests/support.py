"""Ways to drive the real CLI from a test."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest import mock

from fraudmart_cli.main import main


@dataclass
class Result:
    code: int
    out: str
    err: str


def cli(workspace, *arguments, code=0):
    """Run a command in this process, on a workspace or its folder, and check its exit code."""
    folder = workspace.project_file.parent if hasattr(workspace, "project_file") else workspace
    out, err, seen = io.StringIO(), io.StringIO(), 0
    with (
        mock.patch.object(sys, "argv", ["fraudmart", *map(str, arguments)]),
        mock.patch.dict("os.environ", FRAUDMART_WORKSPACE=str(folder)),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            seen = stop.code or 0
    assert seen == code, f"exit {seen}\n{out.getvalue()}\n{err.getvalue()}"
    return Result(seen, out.getvalue(), err.getvalue())


def query(workspace, sql):
    return json.loads(cli(workspace, "sql", sql, "--format", "json").out)
