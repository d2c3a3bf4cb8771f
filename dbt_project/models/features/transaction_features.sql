{{ config(materialized="by_day", meta={"span_rows": 1200000}) }}

{% set payee_profile = [
    "count_operations", "count_purchase", "share_purchase", "count_balance_inquiry", "count_balance_inquiry_3d",
    "count_service", "count_small_cash", "count_small_deposit", "count_night", "count_tests", "share_tests",
    "days_since_inquiry", "days_since_service", "days_since_small_cash", "count_mcc_groups", "account_age_days",
    "days_since_first_seen", "days_since_active", "count_operations_before", "activity_growth", "test_growth",
    "count_in", "count_in_before", "count_new_payers", "count_new_payers_3d", "count_blocked_in_3d",
    "share_new_payers", "amount_from_new_payers_3d", "amount_outflow_3d", "share_passed_on",
    "share_passed_on_quickly", "days_since_first_fraud", "count_drops_paid_by", "is_known_drop",
] %}

with
    transactions as (select * from {{ ref("fraudmart", "ledger") }} where {{ in_days() }}),

    profiles as (select * from {{ ref("fraudmart", "customer_features") }} where {{ in_days("as_of") }})

select
    t.day,
    t.transaction_id,
    t.occurred_at,
    t.customer_id,
    t.payee_id,
    t.merchant_id,
    t.kind,
    t.channel,
    t.category,
    t.mcc_group,
    t.amount,
    t.extras,
    t.is_payment,
    t.is_blocked,
    t.is_blocked_by_incumbent,

    -- The transaction itself
    t.amount::float as size,
    (t.amount % 10 = 0)::float as is_round_amount,
    hour(t.occurred_at)::float as hour_of_day,
    ({{ days_between("date '1900-01-01'", "t.day") }} % 7 + 1)::float as day_of_week,
    {% for kind in ["purchase", "transfer", "cash_withdrawal"] %}
        (t.kind = '{{ kind }}')::float as is_{{ kind }},
    {% endfor %}
    t.is_declined::float as is_declined,
    try_cast(t.mcc as int)::float as mcc_number,
    ({{ number_of("t.channel") }} % 65536)::float as channel_code,
    ({{ number_of("t.category") }} % 65536)::float as category_code,
    (2 * t.is_blocked_by_incumbent::int + t.is_warned_by_incumbent::int)::float as incumbent_verdict,
    {{ ratio("t.amount", "t.balance_before") }}::float as share_of_balance,
    t.balance_after::float as balance_left,
    (abs(t.balance_before - t.balance_after) - abs(t.amount))::float as balance_mismatch,

    -- The amount against the customer's own history
    payer.amount_usual::float as amount_usual,
    {{ ratio("t.amount", "payer.amount_usual") }}::float as times_usual,
    {{ ratio("t.amount", "payer.amount_largest_before") }}::float as times_largest,
    ((ln(1 + abs(t.amount::double)) - payer.log_mean) / payer.log_spread)::float as amount_z_score,
    {{ ratio("payer.amount_usual_7d", "payer.amount_usual") }}::float as week_times_usual,
    {{ ratio("greatest(payer.amount_largest_7d::float, t.payer_amount_largest)", "payer.amount_usual") }}::float
    as largest_times_usual,

    -- Velocity and habits
    t.payer_count_out_hour as count_last_hour,
    t.payer_count_out as count_today,
    t.payer_count_checks as count_checks_today,
    t.payer_count_stopped as count_stopped_today,
    t.payer_amount_out as amount_today,
    t.payer_amount_in as amount_in_today,
    t.payer_hours_since_in as hours_since_inflow,
    coalesce(t.payer_hours_since_out, {{ hours_between("payer.last_at", "t.occurred_at") }})::float
    as hours_since_previous,
    {% for name in ["count_1d", "count_7d", "count_30d", "count_blocked_30d"] %}
        coalesce(payer.{{ name }}, 0)::float as {{ name }},
    {% endfor %}
    {% for name in ["transfers", "night", "new_pairs"] %}
        {{ ratio("payer.count_" ~ name, "payer.count_30d") }}::float as share_{{ name }},
    {% endfor %}
    (t.days_since_pair is null and coalesce(t.payee_id, t.merchant_id) is not null)::float as is_new_counterparty,
    t.days_since_pair::float as days_since_pair,

    -- Fraud reported so far
    {% for role in ["payer", "payee", "merchant"] %}
        coalesce(reports.{{ role }}_count_fraud, 0)::float as {{ role }}_count_frauds,
        {{ hours_between("reports." ~ role ~ "_last_fraud_at", "t.occurred_at") }}::float
        as {{ role }}_hours_since_fraud,
    {% endfor %}
    coalesce(reports.payee_count_genuine, 0)::float as payee_count_cleared,

    -- The merchant
    coalesce(merchant.count_7d, 0)::float as merchant_count_7d,
    coalesce(merchant.count_30d, 0)::float as merchant_count_30d,
    {{ ratio("t.amount", "merchant.amount_usual") }}::float as times_merchant_usual,
    {{ ratio("reports.merchant_count_fraud", "merchant.count_30d") }}::float as merchant_share_fraud,
    {{ ratio("reports.merchant_amount_fraud", "reports.merchant_count_fraud") }}::float as merchant_fraud_size,
    -- A fraud far above its own customer's usual points to a stolen card, and an ordinary one to the merchant.
    case when reports.merchant_last_fraud_at >= t.day - 14 then reports.merchant_last_fraud_ratio end::float
    as merchant_fraud_times_usual,
    {% for name, value in {
        "days_since_clean": days_between("outbreak.last_clean_day", "t.day"),
        "days_of_outbreak": days_between("outbreak.first_run_day", "t.day"),
        "count_in_outbreak": "coalesce(outbreak.count_in_run, 0)",
        "outbreak_size": ratio("outbreak.amount_in_run", "outbreak.count_in_run"),
    }.items() %}
        case when reports.merchant_count_fraud > 0 then {{ value }} end::float as merchant_{{ name }},
    {% endfor %}

    -- The payee, today and as of this morning
    {% for name in ["count_in", "count_checks", "count_stopped", "amount_in", "amount_out"] %}
        t.payee_{{ name }} as payee_{{ name }}_today,
    {% endfor %}
    t.payee_hours_since_out as payee_hours_since_active,
    {% for name in payee_profile %} payee.{{ name }} as payee_{{ name }}{{ "," if not loop.last }} {% endfor %}
from transactions as t
left join {{ ref("fraudmart", "payer_history") }} as payer on t.customer_id = payer.customer_id and t.day = payer.day
left join profiles as payee on t.payee_id = payee.customer_id and t.day = payee.as_of
left join
    {{ ref("fraudmart", "merchant_history") }} as merchant
    on t.merchant_id = merchant.merchant_id
    and t.day = merchant.day
left join
    {{ ref("fraudmart", "merchant_outbreaks") }} as outbreak
    on t.merchant_id = outbreak.merchant_id
    and t.day = outbreak.day
left join {{ ref("fraudmart", "reports_so_far") }} as reports on t.transaction_id = reports.transaction_id
