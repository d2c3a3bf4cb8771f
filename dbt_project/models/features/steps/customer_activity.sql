{% set counts = [
    "operations", "purchase", "transfer", "cash_withdrawal", "cash_deposit", "balance_inquiry", "service",
    "small_cash", "small_deposit", "night", "declined", "blocked", "new_payees", "new_merchants", "quick_outflow",
    "tests",
] + mcc_groups() %}

select
    customer_id,
    as_of,
    count(*) as count_active_days,
    {% for name in counts %} {{ total("count_" ~ name) }} as count_{{ name }}, {% endfor %}
    {% for name in ["spent", "outflow", "quick_outflow"] + mcc_groups() %}
        {{ total("amount_" ~ name) }} as amount_{{ name }},
    {% endfor %}
    max(amount_largest) as amount_largest,
    {% for name in ["count_operations", "count_balance_inquiry", "amount_outflow"] %}
        {{ total("past." ~ name, "day >= as_of - 3") }} as {{ name }}_3d,
    {% endfor %}
    max(case when past.count_balance_inquiry > 0 then day end) as last_inquiry_day,
    max(case when past.count_service > 0 then day end) as last_service_day,
    max(case when past.count_small_cash > 0 then day end) as last_small_cash_day
from {{ customers_days(ref("fraudmart", "payer_days"), 14) }}
group by customer_id, as_of
