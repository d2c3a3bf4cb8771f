{% set is_this_week = "past.day >= spine.day - 7" %}

with
    spine as (select customer_id, day from {{ ref("fraudmart", "payer_days") }} where {{ in_days() }}),

    sums as (
        select
            spine.customer_id,
            spine.day,
            max(past.last_at) as last_at,
            {{ total("count_operations", "past.day = spine.day - 1") }} as count_1d,
            {{ total("count_operations", is_this_week) }} as count_7d,
            {{ total("count_operations") }} as count_30d,
            {{ total("count_transfer") }} as count_transfers,
            {{ total("count_night") }} as count_night,
            {{ total("count_new_payees + count_new_merchants") }} as count_new_pairs,
            {{ total("count_blocked") }} as count_blocked_30d,
            {% for name in ["count_spent", "amount_spent"] %}
                {{ total("past." ~ name) }} as {{ name }},
                coalesce({{ total("past." ~ name, is_this_week) }}, 0) as {{ name }}_7d,
            {% endfor %}
            max(case when {{ is_this_week }} then past.amount_largest end) as amount_largest_7d,
            max(case when not {{ is_this_week }} then past.amount_largest end) as amount_largest_before,
            {{ total("sum_log_amount") }} as sum_log_amount,
            {{ total("sum_log_squared") }} as sum_log_squared
        from spine
        join {{ trailing_days(ref("fraudmart", "payer_days"), "customer_id", 30) }}
        group by spine.customer_id, spine.day
    )

select
    *,
    -- The last week is left out where there is more, since it may hold fraud that nobody has reported yet.
    coalesce(
        {{ ratio("amount_spent - amount_spent_7d", "count_spent - count_spent_7d") }},
        {{ ratio("amount_spent", "count_spent") }}
    ) as amount_usual,
    {{ ratio("amount_spent_7d", "count_spent_7d") }} as amount_usual_7d,
    {{ ratio("sum_log_amount", "count_spent") }} as log_mean,
    -- The added constant keeps a customer with one repeated amount from an infinite z-score.
    sqrt(
        {{ ratio("sum_log_squared", "count_spent") }} - power({{ ratio("sum_log_amount", "count_spent") }}, 2) + 0.05
    ) as log_spread
from sums
