{{ config(meta={"changed_from": "transaction_day"}) }}

with
    transactions as (select * from {{ ref("fraudmart", "ledger") }} where {{ in_days() }}),

    dated as (
        select
            t.day,
            t.transaction_id,
            t.occurred_at,
            t.customer_id,
            t.payee_id,
            t.merchant_id,
            t.amount,
            t.is_blocked,
            t.is_blocked_by_incumbent or t.is_warned_by_incumbent as is_challenged,
            labels.outcome,
            {{ label_known_at("labels", "t") }} as known_at,
            labels.reported_at,
            labels._batch,
            labels._row
        from {{ ref("fraudmart", "stg_labels") }} as labels
        join transactions as t on labels.transaction_id = t.transaction_id
    )

select
    day,
    transaction_id,
    occurred_at,
    customer_id,
    payee_id,
    merchant_id,
    amount,
    is_blocked,
    is_challenged,
    outcome,
    known_at,
    {{ replaced_at("transaction_id", "known_at", "coalesce(reported_at, known_at), _batch, _row") }} as replaced_at
from dated
