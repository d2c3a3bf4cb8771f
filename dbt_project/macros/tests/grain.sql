{# The columns are never null and name one row. On a by_day model, only the days that were last rebuilt are read. #}
{% test grain(model, columns) %}
    select {{ columns | join(", ") }}, count(*) as count_rows
    from {{ fraudmart.rebuilt_rows(model) }}
    group by {{ columns | join(", ") }}
    having count(*) > 1 or {{ columns | join(" is null or ") }} is null
{% endtest %}

{# The condition holds in every row. #}
{% test holds(model, condition) %}
    select * from {{ fraudmart.rebuilt_rows(model) }} where not coalesce({{ condition }}, false)
{% endtest %}

{% macro rebuilt_rows(relation) %}
    {% set node = graph.nodes.get(model.attached_node) if execute %}
    {% if node and node.config.materialized == "by_day" %}
        {% set query %}
            select cast(max_by(first_day, sequence) as string)
            from {{ fraudmart.state_table("builds") }}
            where model = '{{ node.name }}'
        {% endset %}
        {% set first_day = run_query(query)[0][0] or "1800-01-01" %}
        (
            select * from {{ relation }} where {{ node.config.meta.get("day_column", "day") }} >= date '{{ first_day }}'
        ) as rebuilt
    {% else %} {{ relation }}
    {% endif %}
{% endmacro %}
