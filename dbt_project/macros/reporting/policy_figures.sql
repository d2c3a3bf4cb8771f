{# The definitions of FBP, FPR and their parts. They stand once, in policy_days.yml, which Python reads too. #}
{% macro policy_definitions() %}
    {{ return(graph.nodes["model.fraudmart.policy_days"].config.meta if execute else {"sums": {}, "figures": {}}) }}
{% endmacro %}

{% macro figure(name) %} ({{ policy_definitions().figures.get(name) }}) {% endmacro %}

{# The settings that the figures' definitions read, as columns. #}
{% macro unit_costs() %}
    {% for name in ["refund_share", "cost_per_call", "cost_per_review", "lost_customer_share", "cost_per_lost_customer"] %}
        cast({{ var(name) | float }} as double) as {{ name }}{{ "," if not loop.last }}
    {% endfor %}
{% endmacro %}

{#
  A policy's figures by period, beside the incumbent's for the same days. `days` holds rows of policy_days with two
  more columns, `period` and `period_end`, and with any further `keys` to group by. `with_outlook` adds the FBP to expect
  once all reports are in.
#}
{% macro policy_figures(days, keys=[], with_outlook=false) %}
    {% set grain = (["period", "policy"] + keys) | join(", ") %}
    with
        sums as (
            select
                {{ grain }},
                is_own_verdict,
                max(period_end) as period_end,
                max(period_end) + {{ label_maturity_days() }} <= max(last_day) as is_mature,
                count(distinct day) as days_covered,
                count(distinct case when is_covered then day end) as days_labelled,
                bool_or(is_in_gap) as has_gap,
                sum(case when is_covered then turnover end) as labelled_turnover,
                sum(case when is_covered then missed_fraud_amount end) as reported_fraud_amount,
                sum(case when is_covered then released_unknown_amount end) as labelled_unknown_amount,
                {% for name in policy_definitions().sums if name != "missed_fraud_amount" %}
                    {% if name.startswith(("count_", "blocked_")) %} cast(sum({{ name }}) as bigint)
                    {% else %} sum({{ name }})
                    {% endif %} as {{ name }},
                {% endfor %}
                {% if with_outlook %}
                    sum(case when is_covered then caught_fraud_amount end) as prevented_fraud_amount,
                {% endif %}
                {{ unit_costs() }}
            from {{ days }}
            where is_policy_reported
            group by {{ grain }}, is_own_verdict
        ),

        -- A few covered days without fraud cannot vouch for a period whose other labels are missing.
        known as (
            select
                *,
                case
                    when reported_fraud_amount > 0 or not (has_gap or 2 * days_labelled < days_covered)
                    then reported_fraud_amount
                end as missed_fraud_amount
            from sums
        ),

        {% if with_outlook %}
            awaited as (
                select
                    period,
                    policy,
                    {% set amount = steady_sum("awaited_amount", places=12) %}
                    {{ amount }} as amount,
                    -- From chance, and from the error of the rate itself.
                    max(dispersion) * {{ amount }} * (1 + {{ amount }} / max(base)) as variance
                from (select distinct period, policy, day from {{ days }}) as periods
                join {{ ref("fraudmart", "awaited_fraud") }} as awaited using (day, policy)
                group by period, policy
            ),
        {% endif %}

        figures as (
            select * {% for name in policy_definitions().figures %}, {{ figure(name) }} as {{ name }} {% endfor %}
            from known
        )

    select
        {{ grain }},
        {% for name in [
            "period_end", "turnover", "missed_fraud_amount", "fbp", "blocked_fraud", "blocked_genuine",
            "blocked_unreachable", "fpr_pct", "is_mature", "days_covered", "labelled_turnover", "approval_rate_pct",
            "released_unknown_amount", "fbp_worst_case",
        ] %}
            own.{{ name }},
        {% endfor %}
        {% for name in ["turnover", "missed_fraud_amount", "fbp", "blocked_genuine", "fpr_pct", "approval_rate_pct"] %}
            incumbent.{{ name }} as incumbent_{{ name }},
        {% endfor %}
        own.cost_refunds,
        own.cost_calls_and_reviews,
        own.cost_lost_customers,
        own.cost_refunds + own.cost_calls_and_reviews + own.cost_lost_customers as cost_total,
        incumbent.cost_refunds
        + incumbent.cost_calls_and_reviews
        + incumbent.cost_lost_customers as incumbent_cost_total,
        own.blocked_unreported,
        own.fpr_pct_worst_case,
        own.days_labelled
        {% if with_outlook %}
            {% for name, awaited in {
                "fbp_expected": "awaited.amount",
                "fbp_expected_low": lowest_likely_total("awaited.amount", "awaited.variance"),
                "fbp_expected_high": gamma_quantile("awaited.amount", "awaited.variance", 1.645),
            }.items() %}, own.fbp + 10000 * {{ ratio(awaited, "own.labelled_turnover") }} as {{ name }} {% endfor %},
            own.prevented_fraud_amount
        {% endif %}
    from figures as own
    join figures as incumbent using ({{ grain }})
    {% if with_outlook %} left join awaited using (period, policy) {% endif %}
    where own.is_own_verdict and not incumbent.is_own_verdict
{% endmacro %}

{#
  The rows of `days` that lie in each policy's latest 90 mature days, as one period. Immature days understate fraud,
  and serve only a policy that has no others.
#}
{% macro latest_mature_days(days) %}
    with
        ends as (
            select
                policy,
                coalesce(
                    max(case when day + {{ label_maturity_days() }} <= last_day then day end), max(day)
                ) as period_end
            from {{ days }}
            group by policy
        ),

        periods as (
            select policy, min(day) as period, period_end
            from {{ days }}
            join ends using (policy)
            where day between period_end - 89 and period_end
            group by policy, period_end
        )

    select *
    from {{ days }}
    join periods using (policy)
    where day between period and period_end
{% endmacro %}
