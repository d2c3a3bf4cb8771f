{% set fortnight_counts = [
    "operations", "purchase", "transfer", "cash_withdrawal", "cash_deposit", "balance_inquiry", "service",
    "small_cash", "small_deposit", "night", "declined", "blocked", "new_payees", "new_merchants", "quick_outflow",
    "tests",
] + mcc_groups() %}
{% set is_recent = "past.day >= spine.as_of - 3" %}

select
    spine.customer_id,
    spine.as_of,
    count(*) as count_active_days,
    {% for name in fortnight_counts %} sum(past.count_{{ name }}) as count_{{ name }}, {% endfor %}
    {% for name in ["spent", "outflow", "quick_outflow"] + mcc_groups() %}
        sum(past.amount_{{ name }}) as amount_{{ name }},
    {% endfor %}
    max(past.amount_largest) as amount_largest,
    sum(case when {{ is_recent }} then past.count_operations end) as count_operations_3d,
    sum(case when {{ is_recent }} then past.count_balance_inquiry end) as count_balance_inquiry_3d,
    sum(case when {{ is_recent }} then past.amount_outflow end) as amount_outflow_3d,
    max(case when past.count_balance_inquiry > 0 then past.day end) as last_inquiry_day,
    max(case when past.count_service > 0 then past.day end) as last_service_day,
    max(case when past.count_small_cash > 0 then past.day end) as last_small_cash_day
from {{ ref("fraudmart", "customer_spine") }} as spine
join {{ trailing_days(ref("fraudmart", "payer_days"), "customer_id", 14, "as_of") }}
group by spine.customer_id, spine.as_of
