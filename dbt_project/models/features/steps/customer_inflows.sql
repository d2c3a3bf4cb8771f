{% set windows = [
    ("", "day >= as_of - 14", ["count_in", "count_new_payers", "count_blocked_in", "amount_in", "amount_attempted_in", "amount_from_new_payers"]),
    ("_3d", "day >= as_of - 3", ["count_new_payers", "count_blocked_in", "amount_in", "amount_from_new_payers"]),
    ("_1d", "day = as_of - 1", ["count_in", "count_new_payers", "count_blocked_in"]),
    ("_before", "day < as_of - 14", ["count_in", "count_new_payers", "amount_in"]),
] %}

select
    customer_id,
    as_of,
    {% for suffix, condition, names in windows %}
        {% for name in names %} {{ total("past." ~ name, condition) }} as {{ name }}{{ suffix }}, {% endfor %}
    {% endfor %}
    max(case when day >= as_of - 14 then past.amount_largest_in end) as amount_largest_in,
    max(case when day >= as_of - 3 then past.amount_largest_in end) as amount_largest_in_3d,
    {{ total("past.count_in - past.count_new_payers") }} as count_from_regulars,
    max(case when past.count_blocked_in > 0 then day end) as last_blocked_day,
    max(day) as last_inflow_day
from {{ customers_days(ref("fraudmart", "payee_days"), 42) }}
group by customer_id, as_of
