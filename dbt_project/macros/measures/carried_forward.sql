{#
  The quick form of window_sums, for one new day: this morning's sums, plus the day that enters each window, minus
  the day that leaves it. `ago_N` is the totals of N days before the next morning, so `ago_1` is the new day.
#}
{% macro sums_carried_forward(measures, totals, spine, key) %}
    {% set longest = measures | map(attribute="farthest") | max %}
    {% set maxima = measures | selectattr("take", "==", "max") | list %}
    {% set offsets = [longest + 1] %}
    {% for measure in measures %} {% do offsets.extend([measure.nearest, measure.farthest + 1]) %} {% endfor %}
    {# No later morning is stored. With `=`, DuckDB expects few rows, and puts the wide side of each join in memory. #}
    {% set this_morning = "(select * from " ~ this ~ " where as_of >= " ~ first_day() ~ ")" %}

    {% if maxima %} with {{ renewed_maxima(maxima, totals, key, this_morning) }} {% endif %}

    select *
    from {{ this_morning }} as morning
    where {{ key }} in (select {{ key }} from {{ spine }} where day = {{ first_day() }})

    union all
    select *
    from
        (
            select
                {{ key }},
                {% set columns = {"as_of": first_day() ~ " + 1"} %}
                {% for measure in measures %} {% do columns.update({measure.name: carried(measure)}) %} {% endfor %}
                {% do columns.update(_count_days=carried_count("_count_days", 1, longest, "day")) %}
                {# A union matches by position, and Spark stores the day last. #}
                {% for column in adapter.get_columns_in_relation(this) if column.name != key %}
                    {{ columns[column.name] }} as {{ column.name }}{{ "," if not loop.last }}
                {% endfor %}
            from {{ this_morning }} as morning
            full join {{ totals_ago(totals, 1) }} using ({{ key }})
            {% for days in offsets | unique | sort if days > 1 %}
                left join {{ totals_ago(totals, days) }} using ({{ key }})
            {% endfor %}
            {% if maxima %} left join renewed using ({{ key }}) {% endif %}
        ) as next_morning
    where _count_days > 0
{% endmacro %}

{% macro totals_ago(totals, days) %}
    (select * from {{ totals }} where day = {{ first_day() }} - {{ days - 1 }}) as ago_{{ days }}
{% endmacro %}

{% macro carried(measure) %}
    {% set before = "morning." ~ measure.name %}
    {% set entering = "ago_" ~ measure.nearest ~ "." ~ measure.total %}
    {% set leaving = "ago_" ~ (measure.farthest + 1) ~ "." ~ measure.total %}
    {% if measure.take == "max" %}
        case
            when {{ leaving }} = {{ before }}
            then renewed.{{ measure.name }}
            else greatest({{ before }}, {{ entering }})
        end
    {% elif measure.take == "days_since" %}
        case
            when {{ entering }} > 0
            then ago_{{ measure.nearest }}.day
            when {{ before }} > {{ first_day() }} - {{ measure.farthest }}
            then {{ before }}
        end
    {% elif measure.take == "active_days" %}
        {{ carried_count(measure.name, measure.nearest, measure.farthest, measure.total) }}
    {% else %}
        cast(
            coalesce({{ before }}, 0)
            + coalesce({{ entering }}, 0)
            - coalesce({{ leaving }}, 0) as {{ "int" if measure.take == "count" else "decimal(18, 4)" }}
        )
    {% endif %}
{% endmacro %}

{# A count of the days on which `total` is above zero, or for `day` of the days that have a row at all. #}
{% macro carried_count(name, nearest, farthest, total) %}
    {% set test = total ~ (" is not null" if total == "day" else " > 0") %}
    coalesce(morning.{{ name }}, 0)
    + case when ago_{{ nearest }}.{{ test }} then 1 else 0 end
    - case when ago_{{ farthest + 1 }}.{{ test }} then 1 else 0 end
{% endmacro %}

{# A maximum cannot be subtracted. Where it leaves its window today, the window is searched again. #}
{% macro renewed_maxima(maxima, totals, key, this_morning) %}
    {% set longest = maxima | map(attribute="farthest") | max %}
    outdated as (
        {% for measure in maxima %}
            select {{ key }}
            from {{ this_morning }} as morning
            join {{ totals_ago(totals, measure.farthest + 1) }} using ({{ key }})
            where
                morning.{{ measure.name }} = ago_{{ measure.farthest + 1 }}.{{ measure.total }}
                {{ "union" if not loop.last }}
        {% endfor %}
    ),

    renewed as (
        select
            {{ key }}
            {% for measure in maxima %}, {{ summed_afresh(measure, longest) }} as {{ measure.name }} {% endfor %}
        from (select *, {{ first_day() }} + 1 as as_of from {{ totals }}) as past
        where
            day between {{ first_day() }} - {{ longest - 1 }} and {{ first_day() }}
            and {{ key }} in (select {{ key }} from outdated)
        group by {{ key }}
    )
{% endmacro %}
