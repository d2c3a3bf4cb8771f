{#
  The body of a window model: a party's measures as of each morning in `spine`, and for everyone as of the day after
  the last transaction. Whoever had no transaction in the longest window has no row. `totals` and `spine` are
  relations with the columns `key` and `day`.
#}
{% macro window_sums(name, party, totals, spine, key) %}
    {% set measures = measures_of(party) | selectattr("window_model", "==", name) | list %}
    {% set next_day = ref("fraudmart", "next_day") %}
    {% if not execute %} select 1
    {% elif is_carried_forward() %} {{ sums_carried_forward(measures, totals, spine, key) }}
    {% else %} {{ sums_afresh(measures, totals, spine, key, next_day) }}
    {% endif %}
{% endmacro %}

{% macro sums_afresh(measures, totals, spine, key, next_day) %}
    {% set longest = measures | map(attribute="farthest") | max %}
    with
        -- Everyone has a row on the next day, so that day needs no join, which would hold them all in memory once more.
        window_days as (
            select spine.day as as_of, past.*
            from (select {{ key }}, day from {{ spine }} where {{ in_span(party=key) }}) as spine
            join {{ trailing_days(totals, key, longest) }}
            union all
            select as_of, past.*
            from {{ totals }} as past
            join {{ next_day }} as next_day on day < as_of and day >= as_of - {{ longest }}
            where {{ in_span("day", longest, party=key) }} and {{ in_span("as_of") }}
        )

    select
        {{ key }},
        as_of,
        {% for measure in measures %} {{ summed_afresh(measure, longest) }} as {{ measure.name }}, {% endfor %}
        cast(count(*) as int) as _count_days
    from window_days as past
    group by {{ key }}, as_of
{% endmacro %}

{% macro summed_afresh(measure, longest) %}
    {% set total = "past." ~ measure.total %}
    {% set conditions = ["day >= as_of - " ~ measure.farthest] if measure.farthest < longest else [] %}
    {% do conditions.append("day <= as_of - " ~ measure.nearest) if measure.nearest > 1 %}
    {% do conditions.append(total ~ " > 0") if measure.take in ("active_days", "days_since") %}
    {% set value = "day" if measure.take in ("active_days", "days_since") else total %}
    {% set value = "case when " ~ conditions | join(" and ") ~ " then " ~ value ~ " end" if conditions else value %}
    {% if measure.take in ("max", "days_since") %} max({{ value }})
    {% elif measure.take == "active_days" %} cast(count({{ value }}) as int)
    {% elif measure.take == "sum" %} cast(coalesce(sum({{ value }}), 0) as decimal(18, 4))
    {# Doubles add counts exactly, in half the memory of an engine's 128-bit sums. #}
    {% else %} cast(coalesce(sum(cast({{ value }} as double)), 0) as int)
    {% endif %}
{% endmacro %}
