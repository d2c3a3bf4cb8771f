{{ config(materialized="by_day", meta={"day_column": "as_of"}) }}

{% set groups_used %}
    {% for group in mcc_groups() %} sign(activity.count_{{ group }}){{ " +" if not loop.last }} {% endfor %}
{% endset %}

select
    customer_id,
    as_of,

    {% for group in mcc_groups() %}
        cast(coalesce(activity.amount_{{ group }}, 0) as decimal(18, 4)) as amount_{{ group }},
        {{ total("count_" ~ group, "activity.count_" ~ group) }},
        {{ feature("share_" ~ group, ratio("activity.amount_" ~ group, "activity.amount_spent")) }},
    {% endfor %}
    {{ total("count_mcc_groups", groups_used) }},
    {{ total("amount_spent", "activity.amount_spent") }},
    {{ feature("amount_largest", "activity.amount_largest") }},

    {% for name in [
        "operations",
        "active_days",
        "purchase",
        "transfer",
        "cash_withdrawal",
        "cash_deposit",
        "balance_inquiry",
        "service",
        "small_cash",
        "small_deposit",
        "night",
        "declined",
        "blocked",
        "new_payees",
        "new_merchants",
        "quick_outflow",
        "operations_3d",
        "balance_inquiry_3d",
    ] %}
        {{ total("count_" ~ name, "activity.count_" ~ name) }},
    {% endfor %}
    {% for name in ["purchase", "balance_inquiry", "cash_withdrawal"] %}
        {{ feature("share_" ~ name, ratio("activity.count_" ~ name, "activity.count_operations")) }},
    {% endfor %}
    {{
        total(
            "count_tests",
            "activity.count_balance_inquiry + activity.count_service + activity.count_small_cash",
        )
    }},
    {% for name in ["inquiry", "service", "small_cash"] %}
        {{ feature("days_since_" ~ name, days_between("activity.last_" ~ name ~ "_day", "as_of")) }},
    {% endfor %}

    {{
        feature(
            "account_age_days",
            "case when opened_at < as_of then " ~ days_between("cast(opened_at as date)", "as_of") ~ " end",
        )
    }},
    -- Capped, or it would only tell how long the warehouse has been running.
    {{
        feature(
            "days_since_first_seen",
            "case when first_seen.day < as_of then least("
            ~ days_between("first_seen.day", "as_of")
            ~ ", 28) end",
        )
    }},
    {{ feature("days_since_active", days_between("habits.last_active_day", "as_of")) }},
    {{ total("count_operations_before", "habits.count_operations") }},
    {{
        feature(
            "activity_growth",
            ratio(
                "coalesce(activity.count_operations, 0) + 1", "coalesce(habits.count_operations, 0) / 2 + 1"
            ),
        )
    }},
    {{
        feature(
            "inquiry_growth",
            "coalesce(activity.count_balance_inquiry, 0) - coalesce(habits.count_balance_inquiry, 0) / 2",
        )
    }},
    {{ total("amount_outflow_before", "habits.amount_outflow") }},

    {% for name in [
        "count_in",
        "count_new_payers",
        "count_blocked_in",
        "amount_in",
        "count_new_payers_3d",
        "count_blocked_in_3d",
        "amount_in_3d",
        "count_in_before",
        "count_new_payers_before",
        "amount_in_before",
    ] %}
        {{ total(name, "inflows." ~ name) }},
    {% endfor %}
    {{ feature("amount_largest_in", "inflows.amount_largest_in") }},
    {{ feature("share_new_payers", ratio("inflows.count_new_payers", "inflows.count_in")) }},
    {{
        feature(
            "share_from_new_payers", ratio("inflows.amount_from_new_payers", "inflows.amount_attempted_in")
        )
    }},
    {{ feature("days_since_inflow", days_between("inflows.last_inflow_day", "as_of")) }},

    {{ total("amount_outflow_3d", "activity.amount_outflow_3d") }},
    {{ feature("share_passed_on", ratio("coalesce(activity.amount_outflow, 0)", "inflows.amount_in")) }},
    {{
        feature(
            "share_passed_on_3d", ratio("coalesce(activity.amount_outflow_3d, 0)", "inflows.amount_in_3d")
        )
    }},
    {{
        feature(
            "share_passed_on_quickly",
            ratio("coalesce(activity.amount_quick_outflow, 0)", "inflows.amount_in"),
        )
    }},

    {% for outcome in ["fraud", "genuine", "unreachable"] %}
        {{ total("count_" ~ outcome ~ "_reports", "reports.count_" ~ outcome) }},
    {% endfor %}
    {% for name in ["first_fraud", "last_fraud", "last_genuine"] %}
        {{ feature("days_since_" ~ name, days_between("reports." ~ name ~ "_day", "as_of")) }},
    {% endfor %}
    {{ total("count_drops_paid_by", "links.count_paid_by") }},
    {{ total("count_drops_paid", "links.count_paid") }},
    {{ total("count_drops_joint", "links.count_joint") }},
    {{ total("is_known_drop", "links.count_self") }}
from {{ ref("fraudmart", "customer_spine") }} as spine
left join {{ ref("fraudmart", "customer_activity") }} as activity using (customer_id, as_of)
left join {{ ref("fraudmart", "customer_habits") }} as habits using (customer_id, as_of)
left join {{ ref("fraudmart", "customer_inflows") }} as inflows using (customer_id, as_of)
left join {{ ref("fraudmart", "customer_reports") }} as reports using (customer_id, as_of)
left join {{ ref("fraudmart", "drop_links") }} as links using (customer_id, as_of)
left join {{ ref("fraudmart", "first_seen") }} as first_seen using (customer_id)
left join {{ ref("fraudmart", "stg_customers") }} as customers using (customer_id)
