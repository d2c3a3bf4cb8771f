select
    customer_id,
    as_of,
    {% for name in ["count_operations", "count_tests", "amount_outflow"] %}
        {{ total(name, "day < as_of - 14") }} as {{ name }},
    {% endfor %}
    max(day) as last_active_day
from {{ customers_days(ref("fraudmart", "payer_days"), 42) }}
group by customer_id, as_of
