{# A slice is the rows of one batch of one input that take effect on one day. input_changes logs their sizes. #}
{% macro input_names() %}
    {{
        return(
            [
                "transactions", "decisions", "labels", "customers", "customer_labels", "links", "accounts", "merchants",
                "signals", "rates", "watchlist", "reviews",
            ]
        )
    }}
{% endmacro %}

{# Batch numbers of different tables do not compare, so the change log notes which table it read. #}
{% macro feed_id(name) %} {{ return(local_md5(setting("inputs").get(name, "loaded") | string)[:8]) }} {% endmacro %}

{# The slices that have rows according to the log, optionally as it stood after an earlier change. #}
{% macro logged_slices(log, until_change_id=none) %}
    select
        input,
        feed,
        batch,
        day,
        transaction_day,
        max_by(count_rows, change_id) as count_rows,
        max_by(checksum, change_id) as checksum,
        max(change_id) as change_id
    from {{ log }}
    {% if until_change_id is not none %} where change_id <= {{ until_change_id }} {% endif %}
    group by input, feed, batch, day, transaction_day
    having max_by(count_rows, change_id) > 0
{% endmacro %}

{#
  A loaded row never changes under its batch number, so counting is enough. A team's own table can change in place,
  and is checksummed.
#}
{% macro slice_checksum(name, columns) %} {{ checksum(columns) if name in var("inputs") else "''" }} {% endmacro %}

{# The transactions that an input's unread rows may name. Literal bounds skip the history, where ids grow with time. #}
{% macro transactions_near(name, is_unread) %}
    {% set rows = ref("fraudmart", "stg_" ~ name) ~ " where " ~ is_unread %}
    {# The leading mark keeps dbt from reading an id as a number or a null. #}
    {% set bounds = "select '>' || min(transaction_id) as low, '>' || max(transaction_id) as high from " ~ rows %}
    {% set ids = run_query(bounds)[0] if is_building() else none %}
    (
        select transaction_id, occurred_at, day
        from {{ ref("fraudmart", "stg_transactions") }}
        {% if ids and ids.low %} where transaction_id between {{ text(ids.low[1:]) }} and {{ text(ids.high[1:]) }}
        {% elif ids %} where false
        {% endif %}
    )
{% endmacro %}

{# The batches of the late slices and the first day of their decisions, as literals. No batch has the number -1. #}
{% macro late_batches(slices) %}
    {% set query = "select input, batch, cast(min(day) as string) as day from " ~ slices ~ " group by input, batch" %}
    {% set rows = run_query(query).rows | list if is_building() and can_delete_rows() else [] %}
    {% set days = rows | selectattr("input", "==", "decisions") | map(attribute="day") %}
    {% set found = {"first_decision_day": "date '" ~ (days | min or "2700-01-01") ~ "'"} %}
    {% for name in ["transactions", "decisions", "labels"] %}
        {% set batches = rows | selectattr("input", "==", name) | map(attribute="batch") | map("int") | join(", ") %}
        {% do found.update({name: "(" ~ (batches or -1) ~ ")"}) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
