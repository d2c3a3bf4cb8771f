{% set log_amount = "cast(ln(1 + abs(cast(amount as double))) as decimal(9, 4))" %}
{% set is_small = "amount <= " ~ var("small_cash_amount") | float %}
{% set is_outflow = "is_spent and kind in ('transfer', 'cash_withdrawal')" %}

select
    day,
    customer_id,
    cast(count(*) as int) as count_operations,
    max(occurred_at) as last_at,
    {% for kind in ["purchase", "transfer", "cash_withdrawal", "cash_deposit", "balance_inquiry", "service"] %}
        {{ count_where("kind = '" ~ kind ~ "'") }} as count_{{ kind }},
    {% endfor %}
    {{ count_where("kind = 'cash_withdrawal' and " ~ is_small) }} as count_small_cash,
    {{ count_where("kind = 'cash_deposit' and " ~ is_small) }} as count_small_deposit,
    {{ count_where("kind in ('balance_inquiry', 'service') or kind like 'cash%' and " ~ is_small) }} as count_tests,
    {{ count_where("hour(occurred_at) < 6") }} as count_night,
    {{ count_where("is_declined") }} as count_declined,
    {{ count_where("is_blocked_by_incumbent") }} as count_blocked,
    {{ count_where("is_first_of_pair and payee_id is not null") }} as count_new_payees,
    {{ count_where("is_first_of_pair and payee_id is null") }} as count_new_merchants,
    {{ count_where("is_spent") }} as count_spent,
    {{ amount_where("is_spent") }} as amount_spent,
    max(case when is_spent then amount end) as amount_largest,
    -- As decimals, so that the sums do not depend on the order of the rows.
    {{ amount_where("is_spent", log_amount) }} as sum_log_amount,
    {{ amount_where("is_spent", "cast(" ~ log_amount ~ " as decimal(18, 4)) * " ~ log_amount) }} as sum_log_squared,
    {{ amount_where(is_outflow) }} as amount_outflow,
    {{ count_where(is_outflow ~ " and payer_hours_since_in <= 3") }} as count_quick_outflow,
    {{ amount_where(is_outflow ~ " and payer_hours_since_in <= 3") }} as amount_quick_outflow,
    {% for group in mcc_groups() %}
        {% set is_in_group = "is_spent and mcc_group = '" ~ group | upper ~ "'" %}
        {{ count_where(is_in_group) }} as count_{{ group }},
        {{ amount_where(is_in_group) }} as amount_{{ group }}{{ "," if not loop.last }}
    {% endfor %}
from {{ ref("fraudmart", "ledger") }}
where {{ in_days() }}
group by day, customer_id
