"""Some customers' transactions, fetched from the warehouse once and then summed in several ways."""

from collections.abc import Collection
from datetime import date
from typing import Any

import duckdb

from fraudmart_models.reporting.views import Rows
from fraudmart_warehouse.workspace.warehouse import Warehouse

MOVED = "decision = 'passed' and amount > 0 and kind not in ('balance_inquiry', 'service')"


class Transactions:
    def __init__(self, warehouse: Warehouse, listed_ids: str, first: date, last: date) -> None:
        in_days = f"day between date '{first}' and date '{last}'"

        def of_parties(query: str, columns: list[str]) -> str:
            """With `or`, DuckDB would compare each row with every id in turn."""
            return " union ".join(f"{query} and {name} in {listed_ids}" for name in columns)

        queries = {
            "own": f"""select * from {warehouse.marts}.party_transactions
                where customer_id in {listed_ids} and {in_days}""",
            "scores": of_parties(
                f"select transaction_id, score from {warehouse.ml}.transaction_scores where {in_days}",
                ["customer_id", "payee_id"],
            ),
            "outcomes": of_parties(
                f"""select transaction_id, outcome from {warehouse.state}.label_history
                where {in_days} and replaced_at = timestamp '2700-01-01'""",
                ["payer_id", "receiver_id"],
            ),
            "merchants": f"""select merchant_id, name as merchant_name from {warehouse.staging}.stg_merchants
                where replaced_at = timestamp '2700-01-01' and name is not null""",
        }
        self._connection = duckdb.connect()
        for name, query in queries.items():
            self._connection.register(name, warehouse.engine.read(query))
        self._connection.execute(
            """create table moves as from own left join scores using (transaction_id)
            left join outcomes using (transaction_id)
            left join merchants on counterparty_id = merchant_id and not is_between_parties"""
        )

    def totals(self, first: date) -> Rows:
        transfer_in, transfer_out = (f"{MOVED} and kind = 'transfer' and {way} is_incoming" for way in ("", "not"))
        parts = {
            "received": transfer_in,
            "sent": transfer_out,
            "withdrawn": f"{MOVED} and kind = 'cash_withdrawal' and not is_incoming",
            "spent": f"{MOVED} and kind = 'purchase' and not is_incoming",
            "blocked": "decision = 'blocked'",
            "fraud_received": "outcome = 'fraud' and is_incoming",
            "fraud_paid": "outcome = 'fraud' and not is_incoming",
        }
        sums = ", ".join(
            f"count(*) filter ({condition}) as count_{name}, sum(amount) filter ({condition}) as amount_{name}"
            for name, condition in parts.items()
        )
        return self._rows(
            f"""select customer_id, min(day) as first_day, max(day) as last_day, count(*) as count_transactions, {sums},
                count(distinct counterparty_id) filter ({transfer_in}) as count_payers,
                count(distinct counterparty_id) filter ({transfer_out}) as count_payees
            from moves where day >= ? group by all""",
            first,
        )

    def counterparties(self, first: date, most_rows: int, kept: Collection[str] = ()) -> Rows:
        """The money that moved, by direction: transfers by counterparty, and the rest by kind.

        Past the largest `most_rows` and those in `kept`, counterparties are summed in one row of the kind `others`.
        """
        return self._rows(
            f"""with sums as (
                select customer_id, is_incoming, kind, if(kind = 'transfer', counterparty_id, null) as counterparty_id,
                    count(*) as count_transactions, sum(amount) as amount, max(day) as last_day,
                    count(*) filter (outcome = 'fraud') as count_fraud
                from moves where day >= ? and {MOVED} group by all
            ), marked as (
                select *, counterparty_id is not null and counterparty_id not in (select unnest(?::varchar[]))
                    and row_number() over (partition by customer_id, is_incoming order by amount desc, counterparty_id)
                        > ? as is_minor
                from sums
            )
            select customer_id, is_incoming, if(is_minor, 'others', kind) as kind,
                if(is_minor, null, counterparty_id) as counterparty_id, sum(count_transactions) as count_transactions,
                sum(amount) as amount, max(last_day) as last_day, sum(count_fraud) as count_fraud
            from marked group by all order by is_incoming desc, amount desc, counterparty_id, kind""",
            first,
            list(kept),
            most_rows,
        )

    def timeline(self, customer_ids: Collection[str], first: date, most_rows: int) -> Rows:
        """The newest first. Where there are too many, reported and blocked ones go before the others."""
        return self._rows(
            """from moves where day >= ? and customer_id in (select unnest(?::varchar[]))
            qualify row_number() over (
                partition by customer_id
                order by outcome is not distinct from 'fraud' or decision = 'blocked' desc,
                    occurred_at desc, transaction_id
            ) <= ? order by occurred_at desc, transaction_id""",
            first,
            list(customer_ids),
            most_rows,
        )

    def _rows(self, sql: str, *parameters: Any) -> Rows:
        result = self._connection.execute(sql, parameters)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]
