{# Sums rows of marts.judged_bins by `keys` and bin, with the running counts from the highest bin down. #}
{% macro ranked_bins(relation, keys) %}
    select
        {{ keys }},
        bin,
        sum(count_judged) as count_judged,
        sum(count_fraud) as count_fraud,
        {{ steady_sum("sum_scores") }} as sum_scores,
        sum(sum(count_judged)) over (partition by {{ keys }} order by bin desc) as count_judged_above,
        sum(sum(count_fraud)) over (partition by {{ keys }} order by bin desc) as count_fraud_above
    from {{ relation }}
    where count_judged > 0
    group by {{ keys }}, bin
{% endmacro %}

{# Aggregates over ranked_bins. Scores in one bin count as tied. #}
{% macro average_precision() %}
    {{
        ratio(
            steady_sum("count_fraud * " ~ ratio("count_fraud_above", "count_judged_above"), places=12),
            "sum(count_fraud)",
        )
    }}
{% endmacro %}

{% macro roc_auc() %}
    {{
        ratio(
            "sum((count_judged - count_fraud) * (count_fraud_above - count_fraud / 2))",
            "sum(count_fraud) * sum(count_judged - count_fraud)",
        )
    }}
{% endmacro %}
