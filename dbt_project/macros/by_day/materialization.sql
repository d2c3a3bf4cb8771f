{#
  Replaces whole days, from the earliest one that an input has changed since the model was last built. It works
  through them a span at a time, so memory is bounded and a first build runs the same SQL as a daily one.
  Progress is recorded last, so a build that dies is done again.
#}
{% materialization by_day, default %}
    {% set relation = this.incorporate(type="table") %}
    {% set day_column = config.meta_get("day_column", "day") %}
    {% set plan = fraudmart.plan_build(sql) %}
    {% do fraudmart.limit_memory() %}

    {% if plan.is_whole %}
        {# Without transactions, a rebuild that dies would leave an emptied table that looks up to date. #}
        {% do fraudmart.record_build(dict(plan, lineage=""), sql) if plan.was_built %}
        {% do fraudmart.create_empty(relation, fraudmart.for_days(sql, "2700-01-01", "2700-01-01"), day_column) %}
    {% elif plan.first_day %} {% do fraudmart.delete_days(relation, day_column, plan.first_day) %}
    {% endif %}

    {% if plan.first_day %}
        {% set earlier = "(select * from " ~ relation ~ " where " ~ day_column ~ " < " ~ fraudmart.first_day() ~ ")" %}
        {% set query = modules.re.sub("(?s)/\\*earlier\\*/.*?/\\*rows\\*/", earlier | replace("\\", "\\\\"), sql) %}
        {% for first, end in fraudmart.spans(plan.first_day, plan.days) %}
            {% do fraudmart.insert_days(relation, fraudmart.for_days(query, first, end)) %}
        {% endfor %}
    {% endif %}

    {% if plan.first_day or plan.is_behind %} {% do fraudmart.record_build(plan, sql) %} {% endif %}
    {% do adapter.commit() if plan.first_day or plan.is_behind %}
    {% do store_raw_result("main", "from " ~ plan.first_day if plan.first_day else "up to date", "OK", 0) %}
    {{ return({"relations": [relation]}) }}
{% endmaterialization %}

{% macro for_days(sql, first, end) %}
    {% set bounded = sql | replace(fraudmart.end_day(), "date '" ~ end ~ "'") %}
    {{ return(bounded | replace(fraudmart.first_day(), "date '" ~ first ~ "'")) }}
{% endmacro %}

{# A long span's sums outgrow the memory, and each short one reads the trailing days again. #}
{% macro spans(first_day, days) %}
    {% set span = namespace(first=first_day, rows=0, days=0) %}
    {% set found = [] %}
    {% for day, count_rows in days if day >= first_day %}
        {% set is_full = span.rows and span.rows + count_rows > config.meta_get("span_rows", 3000000) %}
        {% if is_full or (span.days >= 16 and span.rows >= 200000) %}
            {% do found.append((span.first, day)) %} {% set span.first, span.rows, span.days = day, 0, 0 %}
        {% endif %}
        {% set span.rows, span.days = span.rows + count_rows, span.days + 1 %}
    {% endfor %}
    {{ return(found + [(span.first, "2800-01-01")]) }}
{% endmacro %}

{# A table that Python fills. dbt creates it empty and never drops it, not even in a full refresh. #}
{% materialization kept, default %}
    {% set relation = this.incorporate(type="table") %}
    {% if load_cached_relation(this) is none %}
        {% do fraudmart.create_empty(relation, sql, config.meta_get("day_column")) %} {% do adapter.commit() %}
    {% endif %}
    {% do store_raw_result("main", "kept", "OK", 0) %}
    {{ return({"relations": [relation]}) }}
{% endmaterialization %}

{# No rows, in the columns that the YAML declares. #}
{% macro no_rows(columns) %}
    select
        {% for column in columns.values() %}
            cast(null as {{ column.data_type }}) as {{ column.name }}{{ "," if not loop.last }}
        {% endfor %}
    where false
{% endmacro %}
