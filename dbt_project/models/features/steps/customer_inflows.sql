select
    spine.customer_id,
    spine.as_of,
    {% for name in ["count_in", "count_new_payers", "count_blocked_in", "amount_in", "amount_attempted_in", "amount_from_new_payers"] %}
        sum(case when past.day >= spine.as_of - 14 then past.{{ name }} end) as {{ name }},
    {% endfor %}
    {% for name in ["count_new_payers", "count_blocked_in", "amount_in", "amount_from_new_payers"] %}
        sum(case when past.day >= spine.as_of - 3 then past.{{ name }} end) as {{ name }}_3d,
    {% endfor %}
    {% for name in ["count_in", "count_new_payers", "count_blocked_in"] %}
        sum(case when past.day = spine.as_of - 1 then past.{{ name }} end) as {{ name }}_1d,
    {% endfor %}
    {% for name in ["count_in", "count_new_payers", "amount_in"] %}
        sum(case when past.day < spine.as_of - 14 then past.{{ name }} end) as {{ name }}_before,
    {% endfor %}
    max(case when past.day >= spine.as_of - 14 then past.amount_largest_in end) as amount_largest_in,
    max(case when past.day >= spine.as_of - 3 then past.amount_largest_in end) as amount_largest_in_3d,
    sum(past.count_in - past.count_new_payers) as count_from_regulars,
    max(case when past.count_blocked_in > 0 then past.day end) as last_blocked_day,
    max(past.day) as last_inflow_day
from {{ ref("fraudmart", "customer_spine") }} as spine
join {{ trailing_days(ref("fraudmart", "payee_days"), "customer_id", 42, "as_of") }}
group by spine.customer_id, spine.as_of
