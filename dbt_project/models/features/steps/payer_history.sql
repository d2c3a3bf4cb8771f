{% set is_this_week = "past.day >= spine.day - 7" %}

with
    spine as (select customer_id, day from {{ ref("fraudmart", "payer_days") }} where {{ in_days() }}),

    sums as (
        select
            spine.customer_id,
            spine.day,
            max(past.last_at) as last_at,
            sum(case when past.day = spine.day - 1 then past.count_operations end) as count_1d,
            sum(case when {{ is_this_week }} then past.count_operations end) as count_7d,
            sum(past.count_operations) as count_30d,
            sum(past.count_transfer) as count_transfers,
            sum(past.count_night) as count_night,
            sum(past.count_new_payees + past.count_new_merchants) as count_new_pairs,
            sum(past.count_blocked) as count_blocked_30d,
            sum(past.count_spent) as count_spent,
            sum(past.amount_spent) as amount_spent,
            sum(case when {{ is_this_week }} then past.count_spent else 0 end) as count_spent_7d,
            sum(case when {{ is_this_week }} then past.amount_spent else 0 end) as amount_spent_7d,
            max(case when {{ is_this_week }} then past.amount_largest end) as amount_largest_7d,
            max(case when not {{ is_this_week }} then past.amount_largest end) as amount_largest_before,
            sum(past.sum_log_amount) as sum_log_amount,
            sum(past.sum_log_squared) as sum_log_squared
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
