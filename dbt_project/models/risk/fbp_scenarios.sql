with
    labelled_days as (
        select *, day + {{ var("label_maturity_days") | int }} <= last_day as is_mature
        from {{ ref("fraudmart", "reported_days") }}
        where is_labelled
    ),

    -- The latest 90 mature days. Immature ones understate fraud, and serve only a policy that has no others.
    bounded as (
        select
            *,
            coalesce(
                max(case when is_mature then day end) over (partition by policy),
                max(day) over (partition by policy)
            ) as until_day
        from labelled_days
    ),

    measured as (
        select
            policy,
            {{ fbp("missed_fraud_amount", "turnover") }} as fbp,
            {{ ratio("sum(turnover)", "count(distinct day)") }} * 365 / 12 as monthly_turnover,
            bool_and(is_mature) as is_mature,
            {{ first_of("month", "max(last_day)") }} as this_month
        from bounded
        where day between until_day - 89 and until_day
        group by policy
    ),

    scenarios as (
        select *
        from
            (
                values
                    ('decays', {{ 1 + var("scenario_decay") | float }}),
                    ('level', 1),
                    ('improves', {{ 1 - var("scenario_improvement") | float }})
            ) as t(scenario, change_in_misses)
    ),

    projected as (
        select
            policy,
            scenario,
            n as months_ahead,
            cast({{ dbt.dateadd("month", "n", "this_month") }} as date) as period,
            monthly_turnover * power({{ var("scenario_turnover_growth") | float }}, n / 12) as turnover,
            fbp * power(
                {{ var("scenario_attempt_growth") | float / var("scenario_turnover_growth") | float }}
                * change_in_misses,
                n / 12
            ) as fbp,
            is_mature as is_start_mature
        from measured
        cross join scenarios
        cross join {{ numbers(12) }} as months
        where fbp is not null
    )

select *, turnover * fbp / 10000 as missed_fraud_amount
from projected
