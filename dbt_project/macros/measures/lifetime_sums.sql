{#
  The body of a model that sums a party's measures over all days before a morning. It has the rows that window_sums
  would, and also a row for everyone on each month's first day with transactions. A build starts from the latest of
  those checkpoints, or for one new day from that morning's rows, so it never reads more than some weeks of totals.
#}
{% macro lifetime_sums(name, party, totals) %}
    {% set measures = measures_of(party) | selectattr("window_model", "==", name) | list %}
    {% set checkpoints %}
        select min(day) as as_of from {{ ref("fraudmart", "daily_volumes") }} group by {{ first_of("month") }}
    {% endset %}
    {% set start = first_day() if is_carried_forward() else latest_checkpoint(checkpoints) %}

    with
        past as (
            select
                customer_id,
                day
                {% for measure in measures %}, {{ of_one_day(measure) }} as {{ measure.name }} {% endfor %}
            from {{ totals }}
            where day < {{ end_day() }} and {{ is_wanted("customer_id") }}
            {% if start %}
                    and day >= {{ start }}
                union all
                select customer_id, as_of - 1 {% for measure in measures %}, {{ measure.name }} {% endfor %}
                from {{ this }}
                where as_of = {{ start }} and {{ is_wanted("customer_id") }}
            {% endif %}
        ),

        whole_mornings as (
            select as_of
            from
                (
                    {{ checkpoints }}
                    union all
                    select as_of
                    from {{ ref("fraudmart", "next_day") }}
                ) as mornings
            where {{ in_span("as_of") }}
        ),

        earlier_days as (
            select as_of, past.*
            from past
            join whole_mornings on day < as_of
            union all
            select spine.day, past.*
            from {{ span_of("customer_mornings", party="customer_id") }} as spine
            join past on spine.customer_id = past.customer_id and past.day < spine.day
            where spine.day not in (select as_of from whole_mornings)
        )

    select
        customer_id, as_of {% for measure in measures %}, {{ of_all_days(measure) }} as {{ measure.name }} {% endfor %}
    from earlier_days
    group by customer_id, as_of
{% endmacro %}

{% macro latest_checkpoint(checkpoints) %}
    {% set query %}
        select cast(max(as_of) as string) from ({{ checkpoints }}) as checkpoints where as_of < {{ first_day() }}
    {% endset %}
    {% set found = run_query(query)[0][0] if has_earlier_rows() %}
    {{ return("date '" ~ found ~ "'" if found else none) }}
{% endmacro %}

{% macro of_one_day(measure) %}
    {% if measure.take.startswith("days_since") %} case when {{ measure.total }} > 0 then day end
    {% elif measure.take == "active_days" %} case when {{ measure.total }} > 0 then 1 else 0 end
    {% else %} {{ measure.total }}
    {% endif %}
{% endmacro %}

{# A hub's sums stop at the largest value of their type, where they would otherwise fail the build. #}
{% macro of_all_days(measure) %}
    {% if measure.take in ("max", "days_since") %} max({{ measure.name }})
    {% elif measure.take in ("min", "days_since_first") %} min({{ measure.name }})
    {% elif measure.take == "sum" %} cast(least(sum({{ measure.name }}), 99999999999999) as decimal(18, 4))
    {% else %} cast(least(sum(cast({{ measure.name }} as double)), 2147483647) as int)
    {% endif %}
{% endmacro %}
