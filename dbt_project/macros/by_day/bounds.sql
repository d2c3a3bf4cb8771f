{#
  A by_day model is a query for the days from first_day() up to, but without, end_day(). Compiled, it covers all
  time. The materialization pastes real dates over these two, as literals so that the engine prunes.
  No model may therefore use either date for anything else.
#}
{% macro first_day() %} {{ return("date '1800-01-01'") }} {% endmacro %}
{% macro end_day() %} {{ return("date '2800-01-01'") }} {% endmacro %}

{% macro in_days(column="day", days_before=0) %}
    ({{ column }} >= {{ first_day() }} - {{ days_before }} and {{ column }} < {{ end_day() }})
{% endmacro %}

{# For a large table that a model reads twice. The engine would fill a CTE with all its rows and columns first. #}
{% macro days_of(name) %}
    {{ return("(select * from " ~ ref("fraudmart", name) ~ " where " ~ in_days() ~ ")") }}
{% endmacro %}

{# The rows that this model stores before first_day(). Over all time there are none, which `nothing` must select. #}
{% macro earlier_rows(nothing) %} {{ return("/*earlier*/ (" ~ nothing ~ " where false) /*rows*/") }} {% endmacro %}

{# Joins each row of `spine` to its entity's `past` totals of the `days` days before its own. #}
{% macro trailing_days(totals, key, days) %}
    (select * from {{ totals }} where {{ in_days("day", days) }}) as past
    on spine.{{ key }} = past.{{ key }}
    and past.day < spine.day
    and past.day >= spine.day - {{ days }}
{% endmacro %}

{#
  The same for each row of customer_spine, with its `as_of`. Everyone has a row tomorrow, so that day needs no join,
  which would hold every customer in memory once more.
#}
{% macro customers_days(totals, days) %}
    (
        select spine.day as as_of, past.*
        from (select customer_id, day from {{ ref("fraudmart", "payee_days") }} where {{ in_days() }}) as spine
        join {{ trailing_days(totals, "customer_id", days) }}
        union all
        select as_of, past.*
        from {{ totals }} as past
        join {{ ref("fraudmart", "tomorrow") }} as tomorrow on day < as_of and day >= as_of - {{ days }}
        where {{ in_days("day", days) }}
    ) as past
{% endmacro %}
