{% set is_before_fortnight = "past.day < spine.as_of - 14" %}

select
    spine.customer_id,
    spine.as_of,
    max(past.day) as last_active_day,
    sum(case when {{ is_before_fortnight }} then past.count_operations end) as count_operations,
    sum(case when {{ is_before_fortnight }} then past.count_tests end) as count_tests,
    sum(case when {{ is_before_fortnight }} then past.amount_outflow end) as amount_outflow
from {{ ref("fraudmart", "customer_spine") }} as spine
join {{ trailing_days(ref("fraudmart", "payer_days"), "customer_id", 42, "as_of") }}
group by spine.customer_id, spine.as_of
