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

{# The rows that this model stores before first_day(). Over all time there are none, which `nothing` must select. #}
{% macro earlier_rows(nothing) %} {{ return("/*earlier*/ (" ~ nothing ~ " where false) /*rows*/") }} {% endmacro %}

{# Joins each row of `spine` to its entity's `past` totals of the `days` days before its own. #}
{% macro trailing_days(totals, key, days, day_column="day") %}
    (select * from {{ totals }} where {{ in_days("day", days) }}) as past
    on spine.{{ key }} = past.{{ key }}
    and past.day < spine.{{ day_column }}
    and past.day >= spine.{{ day_column }} - {{ days }}
{% endmacro %}
