{% set in_order = "known_at, coalesce(reported_at, known_at), _batch, _row" %}

with
    dated as (
        select
            t.day,
            t.transaction_id,
            t.occurred_at,
            case when t.kind = 'transfer_in' then t.payee_id else t.customer_id end as payer_id,
            t.receiver_id,
            t.merchant_id,
            case when t.kind = 'transfer_in' then abs(t.amount) else t.amount end as amount,
            t.is_blocked,
            t.is_blocked_by_incumbent or t.is_warned_by_incumbent as is_challenged,
            labels.outcome,
            labels.source,
            {{ label_known_at("labels", "t") }} as known_at,
            labels.reported_at,
            labels._batch,
            labels._row
        from {{ ref("fraudmart", "stg_labels") }} as labels
        join {{ span_of("ledger", party="transaction_id") }} as t on labels.transaction_id = t.transaction_id
    ),

    -- A call that goes unanswered says nothing new about a transaction whose outcome is known.
    ordered as (
        select
            *,
            outcome = 'unreachable'
            and count(case when outcome != 'unreachable' then 1 end) over (
                partition by transaction_id order by {{ in_order }}
            )
            > 0 as is_ignored,
            count(case when outcome = 'genuine' then 1 end) over (
                partition by transaction_id order by {{ in_order }} rows between 1 following and unbounded following
            )
            > 0 as is_later_cleared
        from dated
    )

select
    day,
    transaction_id,
    occurred_at,
    payer_id,
    receiver_id,
    merchant_id,
    amount,
    is_blocked,
    is_challenged,
    outcome,
    source,
    reported_at is not null as is_dated,
    is_later_cleared,
    known_at,
    case
        when is_ignored then known_at else {{ replaced_at("transaction_id, is_ignored", "known_at", in_order) }}
    end as replaced_at
from ordered
