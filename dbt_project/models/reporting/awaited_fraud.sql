{% set base_days, least_reports = 90, 20 %}
{% set total_reported = steady_sum("reported", places=4) %}
{% set dispersion = steady_sum("power(reported - rate * turnover * share_reported, 2) / base", places=12) %}

with
    curve as (select * from {{ ref("fraudmart", "arrival_curve") }}),

    calendar as (
        select day, {{ days_between("day", "max(day) over ()") }} as age, count(*) over () as count_days
        from {{ ref("fraudmart", "calendar") }}
        where is_covered
    ),

    -- A history that is shorter than the wait for reports, or has only a few, gives no curve to go by.
    shares as (
        select day, age, coalesce(max(reported_by_then_pct), 0) / 100 as share_reported
        from calendar
        left join curve on days_since_transaction <= age
        where count_days > {{ label_maturity_days() }} and (select sum(count_reports) from curve) >= {{ least_reports }}
        group by day, age
    ),

    days as (
        select
            day,
            policy,
            age,
            share_reported,
            cast(sum(turnover) as double) as turnover,
            cast(sum(missed_fraud_amount) as double) as reported
        from {{ ref("fraudmart", "policy_days") }} as policy_days
        join shares using (day)
        where is_policy_reported and is_own_verdict
        group by day, policy, age, share_reported
    ),

    -- The Cape Cod method: the rate of fraud on the part of recent turnover whose reports are due by now.
    rates as (
        select
            policy,
            {{ ratio(total_reported, steady_sum("turnover * share_reported", places=12)) }} as rate,
            {{ total_reported }} as base
        from days
        where age < {{ base_days }} + {{ label_maturity_days() }}
        group by policy
    ),

    -- Fraud comes in lumps. This is the variance of a day's fraud for each unit of its mean.
    spreads as (
        select policy, rate, base, {{ dispersion }} as dispersion
        from days
        join rates using (policy)
        where age < {{ base_days }} + {{ label_maturity_days() }} and base > 0
        group by policy, rate, base
    )

select day, policy, rate * turnover * greatest(1 - share_reported, 0) as awaited_amount, dispersion, base
from days
join spreads using (policy)
