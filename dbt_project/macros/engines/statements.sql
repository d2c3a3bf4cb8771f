{# The statements that engines spell differently. The default is DuckDB's. #}
{% macro run_statement(query) %} {% call statement("write") %} {{ query }} {% endcall %} {% endmacro %}

{# dbt refuses to commit when nothing has begun a transaction. #}
{% macro commit_transaction() %} {{ return(adapter.dispatch("commit_transaction", "fraudmart")()) }} {% endmacro %}
{% macro default__commit_transaction() %}
    {% do run_statement("select 1") if not load_result("write") %} {% do adapter.commit() %}
{% endmacro %}

{% macro create_empty(relation, query, day_column) %}
    {{ return(adapter.dispatch("create_empty", "fraudmart")(relation, query, day_column)) }}
{% endmacro %}
{% macro default__create_empty(relation, query, day_column) %}
    {% do run_statement("create or replace table " ~ relation ~ " as select * from (" ~ query ~ "\n) limit 0") %}
{% endmacro %}

{% macro delete_days(relation, first_day) %}
    {{ return(adapter.dispatch("delete_days", "fraudmart")(relation, first_day)) }}
{% endmacro %}
{% macro default__delete_days(relation, first_day) %}
    {% do run_statement("delete from " ~ relation ~ " where " ~ day_column() ~ " >= date '" ~ first_day ~ "'") %}
{% endmacro %}

{% macro can_delete_rows() %} {{ return(target.type == "duckdb") }} {% endmacro %}

{% macro delete_late_parties(relation, first_day) %}
    {% set condition = day_column() ~ " >= date '" ~ first_day ~ "' and " ~ is_late_party(party_column()) %}
    {% do run_statement("delete from " ~ relation ~ " where " ~ condition) %}
{% endmacro %}

{% macro insert_days(relation, query) %}
    {{ return(adapter.dispatch("insert_days", "fraudmart")(relation, query)) }}
{% endmacro %}
{% macro default__insert_days(relation, query) %}
    {% do run_statement("insert into " ~ relation ~ " by name " ~ query) %}
{% endmacro %}

{# The query reads the days that it replaces, so its rows are set aside first. #}
{% macro replace_days_from_themselves(relation, first_day, query) %}
    {% set aside = adapter.dispatch("set_aside", "fraudmart")(relation, query) %}
    {% do delete_days(relation, first_day) %}
    {% do insert_days(relation, "select * from " ~ aside) %}
    {% do run_statement("drop table " ~ aside) %}
{% endmacro %}
{% macro default__set_aside(relation, query) %}
    {% do run_statement("create or replace temp table rows_set_aside as " ~ query) %} {{ return("rows_set_aside") }}
{% endmacro %}

{# The queries of these views, as the engine stores them. #}
{% macro view_texts(nodes) %}
    {{ return(adapter.dispatch("view_texts", "fraudmart")(nodes) if nodes else []) }}
{% endmacro %}
{% macro default__view_texts(nodes) %}
    {% set query %}
        select md5(sql) from duckdb_views()
        where (schema_name, view_name) in (
            {% for node in nodes %} ({{ text(node.schema) }}, {{ text(node.alias) }}){{ "," if not loop.last }} {% endfor %}
        )
        order by 1
    {% endset %}
    {{ return(run_query(query).columns[0].values() | list) }}
{% endmacro %}

{% macro limit_memory() %} {{ return(adapter.dispatch("limit_memory", "fraudmart")()) }} {% endmacro %}
{% macro default__limit_memory() %}
    {% set limit = var("memory_limit", none) %} {% do run_query("set global memory_limit = " ~ text(limit)) if limit %}
{% endmacro %}
