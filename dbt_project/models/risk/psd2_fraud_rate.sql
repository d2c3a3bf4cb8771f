with
    -- What was really executed, whatever the bank's system would have done without fraudmart.
    remote as (
        select
            days.*,
            calendar.last_day,
            calendar.is_labelled,
            case kind when 'purchase' then 'remote_card' else 'remote_transfer' end as payment_type
        from {{ ref("fraudmart", "policy_days") }} as days
        join {{ ref("fraudmart", "calendar") }} as calendar using (day)
        where
            policy = 'actual'
            and kind in ('purchase', 'transfer')
            and lower(channel)
            in (null {% for channel in var("remote_channels") %}, {{ text(channel | lower) }} {% endfor %})
    ),

    periods as (
        select
            *,
            'quarter' as period_type,
            {{ first_of("quarter") }} as period,
            last_day({{ first_of("quarter") }} + 70) as period_end
        from remote
        union all
        select *, 'trailing_90_days', last_day - 89, last_day
        from remote
        where day >= last_day - 89
    ),

    rates as (
        select
            period_type,
            period,
            period_end,
            payment_type,
            sum(turnover) as amount_total,
            {{ labelled("missed_fraud_amount") }} as amount_fraud,
            {{ fbp("missed_fraud_amount", "turnover") }} as fraud_rate_bp,
            period_end + {{ var("label_maturity_days") | int }} <= max(last_day) as is_mature,
            count(distinct day) as days_covered
        from periods
        group by period_type, period, period_end, payment_type
    )

select rates.*, exemption_eur, reference_rate_bp, fraud_rate_bp <= reference_rate_bp as is_within_reference
from rates
join {{ ref(var("psd2_rates_seed")) }} as reference using (payment_type)
