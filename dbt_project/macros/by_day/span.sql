{#
  A by_day model is a query for one span of days: from first_day() up to, but without, end_day(). Its materialization
  renders it once for each span, with the bounds as literals so that the engine skips the other days. Anywhere else,
  as in `dbt compile` and in unit tests, the span is all of time.
#}
{% macro current_span() %} {{ return(model.get("span") or {}) }} {% endmacro %}

{% macro first_day() %} {{ return("date '" ~ current_span().get("first_day", "1800-01-01") ~ "'") }} {% endmacro %}

{% macro end_day() %} {{ return("date '" ~ current_span().get("end_day", "2800-01-01") ~ "'") }} {% endmacro %}

{# Whether `this` exists, and holds the model's rows for the days before the span. #}
{% macro has_earlier_rows() %} {{ return("first_day" in current_span()) }} {% endmacro %}

{# Whether the span is one new day, and `this` still holds what was known of everyone on that day's morning. #}
{% macro is_carried_forward() %} {{ return(current_span().get("is_carried_forward", false)) }} {% endmacro %}

{# Whether only the rows of late rows' parties are wanted. `this` then holds all others, on every day. #}
{% macro is_patch() %} {{ return(current_span().get("is_patch", false)) }} {% endmacro %}

{# Those of the kind that this model's party_column holds. #}
{% macro late_party_ids() %}
    {% set is_of_kind = "is_transaction" if is_patched_by_transaction() else "not is_transaction" %}
    {{ return("select party_id from " ~ relation_of("late_parties") ~ " where " ~ is_of_kind) }}
{% endmacro %}

{#
  Late transactions as literals, if they are few. Where ids grow with time, DuckDB then skips most of the history.
  The query quotes them, since thousands of calls to text() would take longer than the patch.
#}
{% macro listed_transactions() %}
    {% if not is_patched_by_transaction() %} {{ return("") }} {% endif %}
    {% set query %}
        select string_agg('''' || replace(party_id, '''', '''''') || '''', ', ')
        from ({{ late_party_ids() }}) as ids
        having count(*) <= 20000
    {% endset %}
    {{ return(run_query(query).columns[0].values() | join) }}
{% endmacro %}

{% macro is_late_party(column) %}
    {{ return(column ~ " in (" ~ (current_span().get("listed_ids") or late_party_ids()) ~ ")") }}
{% endmacro %}

{# Leaves out early what a patch would drop in the end. #}
{% macro is_wanted(party) %} {{ return(is_late_party(party) if is_patch() else "true") }} {% endmacro %}

{% macro in_span(column="day", days_before=0, party=none) %}
    {% set first = first_day() ~ (" - " ~ days_before if days_before else "") %}
    {% set of_party = " and " ~ is_wanted(party) if party else "" %}
    {{ return("(" ~ column ~ " >= " ~ first ~ " and " ~ column ~ " < " ~ end_day() ~ of_party ~ ")") }}
{% endmacro %}

{# For a large table that a model reads twice. The engine would fill a CTE with all its rows and columns first. #}
{% macro span_of(name, party=none) %}
    {{ return("(select * from " ~ ref("fraudmart", name) ~ " where " ~ in_span(party=party) ~ ")") }}
{% endmacro %}

{# The day after the last transaction, where it is known without a query, and else the end of time. #}
{% macro next_day_bound() %} {{ return("date '" ~ current_span().get("next_day", "2800-01-01") ~ "'") }} {% endmacro %}

{# Joins each row of `spine` to its entity's `past` totals of the `days` days before its own. #}
{% macro trailing_days(totals, key, days) %}
    (select * from {{ totals }} where {{ in_span("day", days) }}) as past
    on spine.{{ key }} = past.{{ key }}
    and past.day < spine.day
    and past.day >= spine.day - {{ days }}
{% endmacro %}
