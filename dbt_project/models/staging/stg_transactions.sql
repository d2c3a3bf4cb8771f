with
    source as ({{ input_table("transactions") }}),

    typed as (
        select *, coalesce(kind, case when payee_id is null then 'purchase' else 'transfer' end) as stated_kind
        from source
    )

select
    transaction_id,
    occurred_at,
    cast(occurred_at as date) as day,
    customer_id,
    amount,
    case when stated_kind = 'purchase' and amount < 0 then 'refund' else stated_kind end as kind,
    payee_id,
    merchant_id,
    mcc,
    channel,
    currency,
    account_id,
    balance_before,
    balance_after,
    coalesce(is_declined, false) as is_declined,
    extras,
    _batch
from typed
