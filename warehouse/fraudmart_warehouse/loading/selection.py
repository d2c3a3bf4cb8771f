"""The one query that parses a file: its values as given, then typed, then checked, then completed."""

from collections.abc import Sequence

from fraudmart_warehouse.engines.duck import text
from fraudmart_warehouse.loading.readers.source import Source
from fraudmart_warehouse.loading.values.fields import Field, Spelling
from fraudmart_warehouse.loading.values.numbers import currency_sign_sql
from fraudmart_warehouse.tables import InputTable


def parsing_query(source: Source, table: InputTable, fields: Sequence[Field], spelling: Spelling) -> str:
    """The table's columns, with `_line`, and a `_problem` in JSON on each bad row."""
    numbered = list(enumerate(fields))
    given = ", ".join(f"{field.given_sql()} as given_{n}" for n, field in numbered)
    parsed = ", ".join(f"{field.parsed_sql(f'given_{n}', spelling)} as parsed_{n}" for n, field in numbered)
    checked = ", ".join(f"{field.checked_sql(f'parsed_{n}')} as value_{n}" for n, field in numbered)
    values = {field.name: f"value_{n}" for n, field in numbered if not field.is_extra}
    problem = _problem_sql(table, fields, values)
    if table.name == "transactions":
        values |= _transaction_defaults(fields, values)
    is_filled = " or ".join(f"{column.sql} is not null" for column in source.columns)
    return f"""
        with
            given as (select _line, _flaw, {given} from {source.relation} where {is_filled} or _flaw is not null),
            parsed as (select *, {parsed} from given),
            checked as (select *, {checked} from parsed)
        select {", ".join(f"{sql} as {name}" for name, sql in values.items())}, _line, {problem} as _problem
        from checked"""


def _problem_sql(table: InputTable, fields: Sequence[Field], values: dict[str, str]) -> str:
    """The first thing wrong with a row. A reject keeps the mapped columns only, like a row that was loaded."""
    content = ", ".join(f"{text(field.name)}, given_{n}::varchar" for n, field in enumerate(fields))

    def case(condition: str, reason: str, column: str = "null", value: str = "null") -> str:
        parts = f"'column', {column}, 'value', {value}, 'reason', {reason}, 'content', json_object({content})"
        return f"when {condition} then json_object({parts})::varchar"

    cases = [case("_flaw is not null", "_flaw")]
    for n, field in enumerate(fields):
        is_bad = f"value_{n} is null"
        if field.name not in table.required:
            is_bad = f"case when {is_bad} and given_{n} is not null then not {field.is_absent_sql(f'given_{n}')} end"
        reason = f"if(given_{n} is null, 'the value is missing', {text(field.complaint())})"
        cases.append(case(is_bad, reason, text(field.origin.heading), f"given_{n}::varchar"))
    if table.name == "signals":
        transaction, customer = values.get("transaction_id", "null"), values.get("customer_id", "null")
        reason = text("a signal must name exactly one of transaction_id and customer_id")
        cases.append(case(f"({transaction} is null) = ({customer} is null)", reason))
    return f"case {' '.join(cases)} end"


def _transaction_defaults(fields: Sequence[Field], values: dict[str, str]) -> dict[str, str]:
    stated = (
        f"coalesce({values.get('kind', 'null')}, if({values.get('payee_id', 'null')} is null, 'purchase', 'transfer'))"
    )
    defaults = {"kind": f"if({values['amount']} < 0 and {stated} = 'purchase', 'refund', {stated})"}
    if extras := [f"{text(field.name)}, value_{n}" for n, field in enumerate(fields) if field.is_extra]:
        defaults["extras"] = f"json_object({', '.join(extras)})::varchar"
    n, amount = next((n, field) for n, field in enumerate(fields) if field.name == "amount")
    if not amount.is_typed:
        # A code such as EUR names the currency. A sign such as $ does not, but two signs show that there are two.
        sign, currency = currency_sign_sql(f"given_{n}"), values.get("currency", "null")
        defaults["currency"] = f"coalesce({currency}, nullif(regexp_extract({sign}, '^[A-Z]{{3}}$'), ''))"
        defaults["_sign"] = (
            f"case when {currency} is null then nullif(regexp_replace({sign}, '^[A-Z]{{3}}$', ''), '') end"
        )
        for name in ("currency", "_sign"):
            defaults[name] = f"case when {values['amount']} is not null then {defaults[name]} end"
    return defaults
