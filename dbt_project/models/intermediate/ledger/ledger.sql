-- depends_on: {{ ref("fraudmart", "late_parties") }}
{% set holds_in_span = "known_at < " ~ end_day() ~ " and replaced_at > " ~ first_day() %}
{% set pair = "case when kind = 'transfer_in' then payee_id || chr(31) || customer_id else customer_id || chr(31) || coalesce(payee_id, t.merchant_id) end" %}

with
    transactions as (
        select * from {{ ref("fraudmart", "stg_transactions") }} where {{ in_span("occurred_at", party="customer_id") }}
    ),

    rates as (
        select *
        from {{ ref("fraudmart", "stg_rates") }}
        where {{ holds_in_span }} and currency != {{ text((var("base_currency") or "") | upper) }}
    ),

    merchants as (select * from {{ ref("fraudmart", "stg_merchants") }} where {{ holds_in_span }}),

    described as (
        select
            t.*,
            -- Sixty days are searched for each pair, which is several times as quick by a number as by two texts.
            case when coalesce(payee_id, t.merchant_id) is not null then {{ code_of(pair) }} end as pair_code,
            coalesce(t.mcc, merchants.mcc) as known_mcc,
            merchants.category,
            rates.rate,
            kind in ('purchase', 'transfer', 'cash_withdrawal') and not is_declined as is_payment,
            decisions.transaction_id is not null as has_decision,
            coalesce(decisions.decision = 'blocked', false) as is_blocked,
            coalesce(decisions.incumbent_decision = 'blocked', false) as is_blocked_by_incumbent,
            coalesce(decisions.incumbent_decision = 'warned', false) as is_warned_by_incumbent,
            coalesce(decisions.has_baseline, false) as has_baseline
        from transactions as t
        left join {{ ref("fraudmart", "stg_decisions") }} as decisions on t.transaction_id = decisions.transaction_id
        left join rates on t.currency = rates.currency and {{ holds_at("rates", "t.occurred_at") }}
        left join merchants on t.merchant_id = merchants.merchant_id and {{ holds_at("merchants", "t.occurred_at") }}
    ),

    -- The two legs of one transfer share a pair_code, and each side has its own first moment of the day.
    pair_days as (
        select pair_code, day, kind = 'transfer_in' as is_incoming, min(occurred_at) as first_at
        from described
        where pair_code is not null
        group by all
    ),

    dealings as (
        select pair_code, day
        from pair_days
        {% if has_earlier_rows() %}
            union all
            select pair_code, day
            from {{ this }}
            where day < {{ end_day() if is_patch() else first_day() }}
        {% endif %}
    ),

    pairs as (
        select spine.*, {{ days_between("max(past.day)", "spine.day") }} as days_since_pair
        from pair_days as spine
        left join {{ trailing_days("dealings", "pair_code", 60) }}
        group by spine.pair_code, spine.day, is_incoming, first_at
    )

select
    t.day,
    transaction_id,
    occurred_at,
    customer_id,
    payee_id,
    receiver_id,
    merchant_id,
    t.pair_code,
    account_id,
    device_id,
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
    has_decision,
    is_blocked,
    is_blocked_by_incumbent,
    is_warned_by_incumbent,
    has_baseline,
    cast(days_since_pair as int) as days_since_pair,
    coalesce(days_since_pair is null and occurred_at = first_at, false) as is_first_of_pair
from described as t
left join {{ ref("fraudmart", "mcc_codes") }} as mcc_codes on try_cast(known_mcc as int) = code
left join pairs on t.pair_code = pairs.pair_code and t.day = pairs.day and (kind = 'transfer_in') = is_incoming
