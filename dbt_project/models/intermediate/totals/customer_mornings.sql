with
    days as (select distinct day from {{ ref("fraudmart", "daily_volumes") }} where {{ in_span() }}),

    findings as (
        select customer_id, is_listed, study_day as day
        from {{ ref("fraudmart", "customer_findings") }}
        where {{ in_span("study_day") }} and study_day < (select max(as_of) from {{ ref("fraudmart", "next_day") }})
    ),

    reasons as (
        select customer_id, day, 'paid' as reason
        from {{ ref("fraudmart", "payee_days") }}
        where {{ in_span(party="customer_id") }}

        union all
        select sender_id, day, 'paying'
        from {{ ref("fraudmart", "transfers") }}
        where {{ in_span(party="sender_id") }} and sender_id is not null

        union all
        select customer_id, days.day, 'sampled'
        from {{ ref("fraudmart", "first_seen") }} as seen
        join days on sample_turn = {{ days_between("date '1900-01-01'", "days.day") }} % {{ sample_days() }}
        where seen.day < days.day

        union all
        select customer_id, day, 'labelled'
        from findings

        union all
        select customer_id, lists.day, 'labelled'
        from {{ ref("fraudmart", "first_seen") }} as seen
        join (select distinct day from findings where is_listed) as lists on seen.day < lists.day
    )

select
    customer_id,
    day,
    bool_or(reason = 'paid') as is_paid,
    bool_or(reason = 'sampled') as is_sampled,
    bool_or(reason = 'labelled') as is_labelled,
    bool_or(reason != 'paying') as needs_all_features
from reasons
group by customer_id, day
