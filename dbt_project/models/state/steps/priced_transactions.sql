with
    transactions as (select * from {{ ref("fraudmart", "stg_transactions") }} where {{ in_days("occurred_at") }}),

    decisions as (select * from {{ ref("fraudmart", "stg_decisions") }}),

    rates as (
        select *
        from {{ ref("fraudmart", "stg_rates") }}
        where
            known_at < {{ end_day() }}
            and replaced_at > {{ first_day() }}
            and currency != {{ text((var("base_currency") or "") | upper) }}
    ),

    merchants as (
        select *
        from {{ ref("fraudmart", "stg_merchants") }}
        where known_at < {{ end_day() }} and replaced_at > {{ first_day() }}
    ),

    described as (
        select
            t.*,
            coalesce(t.mcc, merchants.mcc) as known_mcc,
            merchants.category,
            rates.rate,
            t.kind in ('purchase', 'transfer', 'cash_withdrawal') and not t.is_declined as is_payment,
            coalesce(decisions.decision = 'blocked', false) as is_blocked,
            coalesce(decisions.incumbent_decision = 'blocked', false) as is_blocked_by_incumbent,
            coalesce(decisions.incumbent_decision = 'warned', false) as is_warned_by_incumbent,
            coalesce(decisions.has_baseline, false) as has_baseline
        from transactions as t
        left join decisions on t.transaction_id = decisions.transaction_id
        left join
            rates
            on t.currency = rates.currency
            and t.occurred_at >= rates.known_at
            and t.occurred_at < rates.replaced_at
        left join
            merchants
            on t.merchant_id = merchants.merchant_id
            and t.occurred_at >= merchants.known_at
            and t.occurred_at < merchants.replaced_at
    ),

    codes as (select 100 * high.n + low.n as code from {{ numbers(99) }} as high cross join {{ numbers(99) }} as low),

    mcc_groups as (
        select code, min_by(mcc_group, (mcc_to - mcc_from) * 10000 + mcc_from) as mcc_group
        from codes
        join {{ ref("fraudmart", "stg_mcc_ranges") }} on code between mcc_from and mcc_to
        group by code
    )

select
    day,
    transaction_id,
    occurred_at,
    customer_id,
    payee_id,
    merchant_id,
    -- Sixty days are searched for each pair, which is several times as quick by a number as by two texts.
    case
        when coalesce(payee_id, merchant_id) is not null
        then {{ code_of("customer_id, coalesce(payee_id, merchant_id)") }}
    end as pair_code,
    account_id,
    kind,
    channel,
    category,
    known_mcc as mcc,
    coalesce(mcc_group, case kind when 'transfer' then 'Z' when 'cash_withdrawal' then 'C' else 'R' end) as mcc_group,
    currency,
    rate,
    {% for money in ["amount", "balance_before", "balance_after"] %}
        coalesce({{ four_places(money ~ " * rate") }}, {{ money }}) as {{ money }},
    {% endfor %}
    extras,
    is_declined,
    is_payment,
    -- The incumbent's verdict, not the actual one, so that scores never feed on themselves.
    is_payment and not is_blocked_by_incumbent as is_spent,
    is_blocked,
    is_blocked_by_incumbent,
    is_warned_by_incumbent,
    has_baseline
from described
left join mcc_groups on try_cast(known_mcc as int) = code
