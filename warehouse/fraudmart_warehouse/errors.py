"""Failures that a user can act on. The CLI prints the message and exits with the class's code."""


class FraudmartError(Exception):
    """Bad input or settings. The message names the cause and the remedy."""

    exit_code = 1


class GateError(FraudmartError):
    """A feed looks broken, so nothing was scored or published."""

    exit_code = 3


class BusyError(FraudmartError):
    """Another process holds the workspace."""

    exit_code = 4


class BuildError(FraudmartError):
    """A dbt model or test failed."""

    exit_code = 5
