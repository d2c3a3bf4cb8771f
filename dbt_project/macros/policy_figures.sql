{# FBP, FPR and their costs for a group of rows of marts.reported_days. `period_end` is the period's last day. #}
{% macro policy_figures(period_end) %}
    {{ period_end }} as period_end,
    sum(turnover) as turnover,
    {{ labelled("missed_fraud_amount") }} as missed_fraud_amount,
    {{ fbp("missed_fraud_amount", "turnover") }} as fbp,
    {% for outcome in ["fraud", "genuine", "unreachable"] %}
        cast(sum(blocked_{{ outcome }}) as bigint) as blocked_{{ outcome }},
    {% endfor %}
    {{ fpr_pct("blocked") }} as fpr_pct,
    {{ period_end }} + {{ var("label_maturity_days") | int }} <= max(last_day) as is_mature,
    count(distinct day) as days_covered,
    {{ labelled("turnover") }} as labelled_turnover,
    100 * {{ ratio("sum(count_approved)", "sum(count_payments)") }} as approval_rate_pct,
    sum(released_unknown_amount) as released_unknown_amount,
    {{ fbp("missed_fraud_amount + released_unknown_amount", "turnover") }} as fbp_worst_case,
    sum(incumbent_turnover) as incumbent_turnover,
    {{ labelled("incumbent_missed_fraud_amount") }} as incumbent_missed_fraud_amount,
    {{ fbp("incumbent_missed_fraud_amount", "incumbent_turnover") }} as incumbent_fbp,
    cast(sum(incumbent_blocked_genuine) as bigint) as incumbent_blocked_genuine,
    {{ fpr_pct("incumbent_blocked") }} as incumbent_fpr_pct,
    100 * {{ ratio("sum(incumbent_count_approved)", "sum(count_payments)") }} as incumbent_approval_rate_pct,
    {% for name, cost in costs().items() %} {{ cost }} as cost_{{ name }}, {% endfor %}
    {{ costs().values() | join(" + ") }} as cost_total,
    {{ costs("incumbent_").values() | join(" + ") }} as incumbent_cost_total
{% endmacro %}

{# What a policy's misses and blocks cost, by name. `prefix` says whose sums to read. #}
{% macro costs(prefix="") %}
    {% set genuine = "cast(sum(" ~ prefix ~ "blocked_genuine) as double)" %}
    {% set others = "cast(sum(" ~ prefix ~ "blocked_fraud + " ~ prefix ~ "blocked_unreachable) as double)" %}
    {% set refunds %}
        cast({{ labelled(prefix ~ "missed_fraud_amount") }} as double) * {{ var("refund_share") | float }}
    {% endset %}
    {% set handling %}
        ({{ genuine }} + {{ others }}) * {{ var("cost_per_call") | float }} + {{ others }} * {{ var("cost_per_review") | float }}
    {% endset %}
    {% set churn %}
        {{ genuine }} * {{ var("lost_customer_share") | float }} * {{ var("cost_per_lost_customer") | float }}
    {% endset %}
    {{ return({"refunds": refunds, "calls_and_reviews": handling, "lost_customers": churn}) }}
{% endmacro %}

{# A sum over the days that the label feed reaches. Elsewhere, no reported fraud does not mean no fraud. #}
{% macro labelled(amount) %} sum(case when is_labelled then {{ amount }} end) {% endmacro %}

{% macro fbp(missed, turnover) %} 10000 * {{ ratio(labelled(missed), labelled(turnover)) }} {% endmacro %}

{% macro fpr_pct(prefix) %}
    {% set blocks = prefix ~ "_fraud + " ~ prefix ~ "_genuine + " ~ prefix ~ "_unreachable" %}
    100 * {{ ratio("sum(" ~ prefix ~ "_genuine)", "sum(" ~ blocks ~ ")") }}
{% endmacro %}
