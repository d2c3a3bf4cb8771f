with
    -- Immature days understate fraud, and serve only a policy that has no others.
    days as (
        select
            *,
            coalesce(
                max(case when day + {{ var("label_maturity_days") | int }} <= last_day then day end) over (
                    partition by policy
                ),
                max(day) over (partition by policy)
            ) as until_day
        from {{ ref("fraudmart", "reported_days") }}
        where is_labelled
    )

select min(day) as period, policy, {{ policy_figures("max(day)") }}
from days
where day between until_day - 89 and until_day
group by policy
