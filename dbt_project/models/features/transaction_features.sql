{{ config(materialized="by_day") }}

{% set payee_profile = [
    "count_operations",
    "count_purchase",
    "share_purchase",
    "count_balance_inquiry",
    "count_balance_inquiry_3d",
    "share_balance_inquiry",
    "count_service",
    "count_small_cash",
    "count_tests",
    "days_since_inquiry",
    "days_since_service",
    "days_since_small_cash",
    "count_mcc_groups",
    "account_age_days",
    "days_since_first_seen",
    "days_since_active",
    "count_operations_before",
    "activity_growth",
    "inquiry_growth",
    "count_in",
    "count_in_before",
    "count_new_payers",
    "count_new_payers_3d",
    "count_blocked_in_3d",
    "share_new_payers",
    "amount_in_3d",
    "amount_outflow_3d",
    "share_passed_on",
    "share_passed_on_quickly",
    "days_since_first_fraud",
    "count_drops_paid_by",
    "is_known_drop",
] %}
{% set has_outbreak = "reports.merchant_count_fraud > 0" %}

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

    {{ feature("size", "t.amount") }},
    {{ flag("is_round_amount", "t.amount % 10 = 0") }},
    {{ feature("hour_of_day", "hour(t.occurred_at)") }},
    {{ feature("day_of_week", days_between("date '1900-01-01'", "t.day") ~ " % 7 + 1") }},
    {% for kind in ["purchase", "transfer", "cash_withdrawal"] %}
        {{ flag("is_" ~ kind, "t.kind = '" ~ kind ~ "'") }},
    {% endfor %}
    {{ flag("is_declined", "t.is_declined") }},
    {{ feature("mcc_number", "try_cast(t.mcc as int)") }},
    {{ category("channel_code", "t.channel") }},
    {{ category("category_code", "t.category") }},
    {{
        feature(
            "incumbent_verdict",
            "case when t.is_blocked_by_incumbent then 2 when t.is_warned_by_incumbent then 1 else 0 end",
        )
    }},

    {{ feature("share_of_balance", ratio("t.amount", "t.balance_before")) }},
    {{ feature("balance_left", "t.balance_after") }},
    {{ feature("balance_mismatch", "abs(t.balance_before - t.balance_after) - abs(t.amount)") }},

    {{ feature("amount_usual", "payer.amount_usual") }},
    {{ feature("times_usual", ratio("t.amount", "payer.amount_usual")) }},
    {{ feature("times_largest", ratio("t.amount", "payer.amount_largest_before")) }},
    {{
        feature(
            "amount_z_score", "(ln(1 + abs(cast(t.amount as double))) - payer.log_mean) / payer.log_spread"
        )
    }},
    {{
        feature(
            "week_times_usual",
            ratio(ratio("payer.amount_spent_7d", "payer.count_spent_7d"), "payer.amount_usual"),
        )
    }},
    {{
        feature(
            "largest_times_usual",
            ratio("greatest(payer.amount_largest_7d, t.payer_amount_largest)", "payer.amount_usual"),
        )
    }},

    t.payer_count_out_hour as count_last_hour,
    t.payer_count_out as count_today,
    t.payer_count_checks as count_checks_today,
    t.payer_count_stopped as count_stopped_today,
    t.payer_amount_out as amount_today,
    t.payer_amount_in as amount_in_today,
    t.payer_hours_since_in as hours_since_inflow,
    {{
        feature(
            "hours_since_previous",
            "coalesce(t.payer_hours_since_out, " ~ hours_between("payer.last_at", "t.occurred_at") ~ ")",
        )
    }},
    {% for name in ["count_1d", "count_7d", "count_30d"] %} {{ total(name, "payer." ~ name) }}, {% endfor %}
    {{ total("count_blocked_30d", "payer.count_blocked") }},
    {% for name in ["transfers", "night", "new_pairs"] %}
        {{ feature("share_" ~ name, ratio("payer.count_" ~ name, "payer.count_30d")) }},
    {% endfor %}
    {{
        flag(
            "is_new_counterparty",
            "t.days_since_pair is null and coalesce(t.payee_id, t.merchant_id) is not null",
        )
    }},
    {{ feature("days_since_pair", "t.days_since_pair") }},

    {% for role in ["payer", "payee", "merchant"] %}
        {{ total(role ~ "_count_frauds", "reports." ~ role ~ "_count_fraud") }},
        {{
            feature(
                role ~ "_hours_since_fraud",
                hours_between("reports." ~ role ~ "_last_fraud_at", "t.occurred_at"),
            )
        }},
    {% endfor %}
    {{ total("payee_count_cleared", "reports.payee_count_genuine") }},

    {{ total("merchant_count_7d", "merchant.count_7d") }},
    {{ total("merchant_count_30d", "merchant.count_30d") }},
    {{ feature("times_merchant_usual", ratio("t.amount", "merchant.amount_usual")) }},
    {{ feature("merchant_share_fraud", ratio("reports.merchant_count_fraud", "merchant.count_30d")) }},
    {{
        feature(
            "merchant_fraud_size", ratio("reports.merchant_amount_fraud", "reports.merchant_count_fraud")
        )
    }},
    {% for name, value in {
        "merchant_days_since_clean": days_between("outbreak.last_clean_day", "t.day"),
        "merchant_days_of_outbreak": days_between("outbreak.first_run_day", "t.day"),
        "merchant_count_in_outbreak": "coalesce(outbreak.count_in_run, 0)",
    }.items() %}
        {{ feature(name, "case when " ~ has_outbreak ~ " then " ~ value ~ " end") }},
    {% endfor %}

    {% for name in ["count_in", "count_checks", "count_stopped", "amount_in", "amount_out"] %}
        t.payee_{{ name }} as payee_{{ name }}_today,
    {% endfor %}
    t.payee_hours_since_out as payee_hours_since_active,
    {% for name in payee_profile %}
        payee.{{ name }} as payee_{{ name }}{{ "," if not loop.last }}
    {% endfor %}
from transactions as t
left join
    {{ ref("fraudmart", "payer_history") }} as payer
    on t.customer_id = payer.customer_id
    and t.day = payer.day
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
