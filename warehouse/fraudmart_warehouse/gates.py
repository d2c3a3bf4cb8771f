"""Stops a run whose feeds look broken. The checks themselves are the dbt view `gate_failures`."""

from datetime import date
from typing import Any

from fraudmart_warehouse.errors import GateError
from fraudmart_warehouse.warehouse import Warehouse


def failures(warehouse: Warehouse) -> list[dict[str, Any]]:
    """What is wrong with the days that no run has let through yet. Before any has, with the latest week."""
    passed = warehouse.mark("passed_day")
    after = f"date '{passed}'" if passed else f"(select max(day) - 7 from {warehouse.state}.daily_volumes)"
    accepted_report = warehouse.mark("accepted_report") or "1800-01-01"
    return warehouse.engine.rows(
        f"""select * from {warehouse.marts}.gate_failures
        where day > case when measure = 'reported_at' then date '{accepted_report}' else {after} end
        order by day, feed, measure"""
    )


def describe(failure: dict[str, Any]) -> str:
    return "{day} {feed}, {measure}: {problem}: {value:,.6g} against a usual {usual_value:,.6g}".format_map(failure)


def check(warehouse: Warehouse, accept: date | None = None) -> None:
    found = failures(warehouse)
    standing = [each for each in found if accept is None or each["day"] > accept]
    if standing:
        warehouse.set_mark("gate", "closed")
        raise GateError(
            "A feed looks broken, so nothing was scored and the published files are unchanged.\n"
            + "\n".join(f"  {describe(each)}" for each in standing)
            + "\nDeliver the missing rows, correct them with `fraudmart load --update`, or take a load back with "
            f"`fraudmart unload`. If the data is right, run `fraudmart run --accept {standing[-1]['day']}`."
        )
    for each in found:
        if each["measure"] == "reported_at":
            warehouse.set_mark("accepted_report", str(each["day"]))
    warehouse.set_mark("gate", "open")
    if last_day := warehouse.last_day():
        warehouse.set_mark("passed_day", str(last_day))


def check_standing(warehouse: Warehouse) -> None:
    """Publishing by hand does not get round a gate that a run has closed."""
    if warehouse.mark("gate") == "closed":
        check(warehouse)
