{{ config(materialized="by_day", meta={"day_column": "as_of"}) }}

with
    start as (select min(day) as first_day from {{ ref("fraudmart", "daily_volumes") }}),

    -- A young warehouse holds only part of the four weeks before the last two. Scaling up keeps their sums comparable.
    spine as (
        select
            *,
            28 / cast(least(greatest({{ days_between("first_day", "as_of") }} - 14, 1), 28) as double) as to_four_weeks
        from {{ ref("fraudmart", "customer_spine") }}
        cross join start
    )

select
    customer_id,
    as_of,

    -- Spending
    {% for group in mcc_groups() %}
        coalesce(activity.amount_{{ group }}, 0)::decimal(18, 4) as amount_{{ group }},
        coalesce(activity.count_{{ group }}, 0)::float as count_{{ group }},
        {{ ratio("activity.amount_" ~ group, "activity.amount_spent") }}::float as share_{{ group }},
    {% endfor %}
    coalesce(0 {% for group in mcc_groups() %} + sign(activity.count_{{ group }}) {% endfor %}, 0)::float
    as count_mcc_groups,
    coalesce(activity.amount_spent, 0)::float as amount_spent,
    activity.amount_largest::float as amount_largest,

    -- Operations, and the tests with which a drop is prepared
    {% for name in [
        "operations", "active_days", "purchase", "transfer", "cash_withdrawal", "cash_deposit", "balance_inquiry",
        "service", "small_cash", "small_deposit", "night", "declined", "blocked", "new_payees", "new_merchants",
        "quick_outflow", "operations_3d", "balance_inquiry_3d",
    ] %}
        coalesce(activity.count_{{ name }}, 0)::float as count_{{ name }},
    {% endfor %}
    {% for name in ["purchase", "balance_inquiry", "cash_withdrawal", "tests"] %}
        {{ ratio("activity.count_" ~ name, "activity.count_operations") }}::float as share_{{ name }},
    {% endfor %}
    coalesce(activity.count_tests, 0)::float as count_tests,
    {% for name in ["inquiry", "service", "small_cash"] %}
        {{ days_between("activity.last_" ~ name ~ "_day", "as_of") }}::float as days_since_{{ name }},
    {% endfor %}

    -- Age and dormancy. Whoever appears in the warehouse's first two weeks counts as long known.
    case when opened_at < as_of then {{ days_between("cast(opened_at as date)", "as_of") }} end::float
    as account_age_days,
    case
        when first_seen.day >= as_of
        then null
        when first_seen.day < first_day + 14 or first_seen.day < as_of - 28
        then 28
        else {{ days_between("first_seen.day", "as_of") }}
    end::float as days_since_first_seen,
    {{ days_between("habits.last_active_day", "as_of") }}::float as days_since_active,
    coalesce(habits.count_operations * to_four_weeks, 0)::float as count_operations_before,
    coalesce(habits.amount_outflow * to_four_weeks, 0)::float as amount_outflow_before,
    ((coalesce(activity.count_operations, 0) + 1) / coalesce(habits.count_operations * to_four_weeks / 2 + 1, 1))::float
    as activity_growth,
    (coalesce(activity.count_tests, 0) - coalesce(habits.count_tests * to_four_weeks / 2, 0))::float as test_growth,

    -- Money in
    {% for name in [
        "count_in", "count_new_payers", "count_blocked_in", "amount_in", "count_new_payers_3d", "count_blocked_in_3d",
        "amount_in_3d", "amount_from_new_payers_3d", "count_in_1d", "count_new_payers_1d", "count_blocked_in_1d",
        "count_from_regulars",
    ] %}
        coalesce(inflows.{{ name }}, 0)::float as {{ name }},
    {% endfor %}
    {% for name in ["count_in_before", "count_new_payers_before", "amount_in_before"] %}
        coalesce(inflows.{{ name }} * to_four_weeks, 0)::float as {{ name }},
    {% endfor %}
    inflows.amount_largest_in::float as amount_largest_in,
    inflows.amount_largest_in_3d::float as amount_largest_in_3d,
    {{ ratio("inflows.count_new_payers", "inflows.count_in") }}::float as share_new_payers,
    {{ ratio("inflows.amount_from_new_payers", "inflows.amount_attempted_in") }}::float as share_from_new_payers,
    {{ days_between("inflows.last_inflow_day", "as_of") }}::float as days_since_inflow,
    {{ days_between("inflows.last_blocked_day", "as_of") }}::float as days_since_blocked_in,

    -- Money passed on
    coalesce(activity.amount_outflow_3d, 0)::float as amount_outflow_3d,
    {{ ratio("coalesce(activity.amount_outflow, 0)", "inflows.amount_in") }}::float as share_passed_on,
    {{ ratio("coalesce(activity.amount_outflow_3d, 0)", "inflows.amount_in_3d") }}::float as share_passed_on_3d,
    {{ ratio("coalesce(activity.amount_quick_outflow, 0)", "inflows.amount_in") }}::float as share_passed_on_quickly,

    -- Reports and links
    {% for outcome in ["fraud", "genuine", "unreachable"] %}
        coalesce(reports.count_{{ outcome }}, 0)::float as count_{{ outcome }}_reports,
    {% endfor %}
    coalesce(reports.count_fraud_3d, 0)::float as count_fraud_reports_3d,
    {% for name in ["first_fraud", "last_fraud", "last_genuine"] %}
        {{ days_between("reports." ~ name ~ "_day", "as_of") }}::float as days_since_{{ name }},
    {% endfor %}
    {% for link in ["paid_by", "paid", "joint"] %}
        coalesce(links.count_{{ link }}, 0)::float as count_drops_{{ link }},
    {% endfor %}
    coalesce(links.count_self, 0)::float as is_known_drop
from spine
left join {{ ref("fraudmart", "customer_activity") }} as activity using (customer_id, as_of)
left join {{ ref("fraudmart", "customer_habits") }} as habits using (customer_id, as_of)
left join {{ ref("fraudmart", "customer_inflows") }} as inflows using (customer_id, as_of)
left join {{ ref("fraudmart", "customer_reports") }} as reports using (customer_id, as_of)
left join {{ ref("fraudmart", "drop_links") }} as links using (customer_id, as_of)
left join {{ ref("fraudmart", "first_seen") }} as first_seen using (customer_id)
left join {{ ref("fraudmart", "stg_customers") }} as customers using (customer_id)
