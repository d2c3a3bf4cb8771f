{# Reads and writes state.builds. Models that are built side by side may get the same build_id. #}
{# By name, the latest build of each of these models, and the ends of the two logs in the same form. #}
{% macro latest_builds(names) %}
    {% set query %}
        select
            model,
            definition,
            change_id,
            score_change_id,
            cast(next_day as string) as next_day
        from
            (
                select *, row_number() over (partition by model order by build_id desc) as recency
                from {{ relation_of("builds") }}
            ) as builds
        where recency = 1 and model in ('{{ names | join("', '") }}')
        union all
        select 'input_changes', null, coalesce(max(change_id), 0), 0, null
        from {{ relation_of("input_changes") }}
        {% if reads_scores(model) %}
            union all
            select 'score_changes', null, 0, coalesce(max(score_change_id), 0), null
            from {{ relation_of("score_changes") }}
        {% endif %}
    {% endset %}
    {% set builds = {} %}
    {% for row in run_query(query) %}
        {% set build = row.dict() %}
        {% do build.update(change_id=row["change_id"] | int, score_change_id=row["score_change_id"] | int) %}
        {% do builds.update({row["model"]: build}) %}
    {% endfor %}
    {{ return(builds) }}
{% endmacro %}

{% macro record_build(plan) %}
    {% do append_build(plan, plan.definition, plan.first_day, plan.next_day) %}
{% endmacro %}

{#
  On an engine without transactions, a build that dies leaves some days missing. This record keeps the next build
  from trusting a table that was being made anew, and from carrying forward sums that may be gone.
#}
{% macro record_unfinished_build(plan) %}
    {% do append_build(plan.get("last") or plan, "unfinished" if plan.is_whole else plan.definition, none, none) %}
{% endmacro %}

{% macro append_build(progress, definition, first_day, next_day) %}
    {% set statement %}
        insert into {{ relation_of("builds") }} by name
        select
            coalesce(max(build_id), 0) + 1 as build_id,
            {{ text(model.name) }} as model,
            {{ text(definition) }} as definition,
            {{ progress.change_id }} as change_id,
            {{ progress.score_change_id }} as score_change_id,
            cast({{ text(first_day) if first_day else "null" }} as date) as first_day,
            cast({{ text(next_day) if next_day else "null" }} as date) as next_day
        from {{ relation_of("builds") }}
    {% endset %}
    {% do run_statement(statement) %}
{% endmacro %}
