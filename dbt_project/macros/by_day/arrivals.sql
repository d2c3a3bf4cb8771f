{# Batch numbers of different tables do not compare, so the change log notes which table it read. #}
{% macro feed_id(name) %} {{ return(local_md5(var("inputs").get(name, "raw") | string)[:8]) }} {% endmacro %}

{# For each input, a condition on `_batch` that finds the rows which the change log may not have seen. #}
{% macro unread_batches(inputs) %}
    {% set newest, conditions = {}, {} %}
    {% if execute and is_incremental() %}
        {% for row in run_query("select input, feed, max(batch) from " ~ this ~ " group by input, feed") %}
            {% do newest.update({row[0]: row[2] | int}) if row[1] == feed_id(row[0]) %}
        {% endfor %}
    {% endif %}
    {% for name in inputs %}
        {# A load is written at once, but a team's newest batch may still be growing. #}
        {% set comparison = " >= " if name in var("inputs") else " > " %}
        {% do conditions.update({name: "(_batch" ~ comparison ~ newest.get(name, -1) ~ " or _batch = 0)"}) %}
    {% endfor %}
    {{ return(conditions) }}
{% endmacro %}

{# The transactions that an input's unread rows may name. Literal bounds skip the history, where ids grow with time. #}
{% macro transactions_near(name, unread) %}
    {% set rows = ref("fraudmart", "stg_" ~ name) ~ " where " ~ unread[name] %}
    {# The mark keeps dbt from reading an id as a number or a null. #}
    {% set bounds = "select '>' || min(transaction_id), '>' || max(transaction_id) from " ~ rows %}
    {% set low, high = run_query(bounds)[0] if execute else (none, none) %}
    (
        select transaction_id, occurred_at, day
        from {{ ref("fraudmart", "stg_transactions") }}
        where
            {% if low %} transaction_id between {{ text(low[1:]) }} and {{ text(high[1:]) }}
            {% else %} false
            {% endif %}
    )
{% endmacro %}
