{# The statements that engines spell differently. The default is DuckDB's. #}
{% macro create_empty(relation, sql, day_column) %}
    {{ return(adapter.dispatch("create_empty", "fraudmart")(relation, sql, day_column)) }}
{% endmacro %}
{% macro default__create_empty(relation, sql, day_column) %}
    {% call statement("create") %}
        create or replace table {{ relation }} as select * from ({{ sql }}) limit 0
    {% endcall %}
{% endmacro %}

{% macro delete_days(relation, day_column, first_day) %}
    {{ return(adapter.dispatch("delete_days", "fraudmart")(relation, day_column, first_day)) }}
{% endmacro %}
{% macro default__delete_days(relation, day_column, first_day) %}
    {% call statement("delete") %}
        delete from {{ relation }} where {{ day_column }} >= date '{{ first_day }}'
    {% endcall %}
{% endmacro %}

{% macro insert_days(relation, sql) %}
    {{ return(adapter.dispatch("insert_days", "fraudmart")(relation, sql)) }}
{% endmacro %}
{% macro default__insert_days(relation, sql) %}
    {% call statement("insert") %} insert into {{ relation }} {{ sql }}
    {% endcall %}
{% endmacro %}

{% macro limit_memory() %} {{ return(adapter.dispatch("limit_memory", "fraudmart")()) }} {% endmacro %}
{% macro default__limit_memory() %}
    {% set limit = var("memory_limit", none) %}
    {% do run_query("set global memory_limit = " ~ fraudmart.text(limit)) if limit %}
{% endmacro %}
{# The session was given its memory when it started. #}
{% macro spark__limit_memory() %} {% endmacro %}
