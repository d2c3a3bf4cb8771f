{#
  Decides which days of a by_day model to rebuild. Returns:
    first_day        the earliest day of all spans. None when the model is up to date.
    spans            the runs of days to build for everyone, in order.
    patch_spans     the runs of days to build after those, for the parties of late rows alone.
    is_whole         the table is made anew, because it is missing or was redefined.
    is_behind        the logs have moved on, though not in a way that concerns this model.
    last             the record of the previous build, if there is one.
    definition, change_id, score_change_id and next_day, which the record of the build will hold.
#}
{% macro plan_build(existing) %}
    {% set upstream = upstream_nodes(model, is_deep=false) %}
    {% set builds = latest_builds([model.name] + upstream | map(attribute="name") | list) %}
    {% set last = builds.get(model.name, {}) %}
    {% set plan = reachable_changes(upstream, builds) %}
    {% do plan.update(definition=definition_of(upstream, builds), next_day=last.get("next_day")) %}
    {% do plan.update(last=last, first_day=none, spans=[], patch_spans=[]) %}
    {% do plan.update(
        is_whole=should_full_refresh() or not existing or last.get("definition") != plan.definition,
        is_behind=(last.get("change_id"), last.get("score_change_id")) != (plan.change_id, plan.score_change_id),
    ) %}
    {% if not (plan.is_whole or plan.is_behind) and last.next_day %} {{ return(plan) }} {% endif %}

    {% set changed = {"day": "1800-01-01", "late_day": none} if plan.is_whole else first_changed_days(last, plan) %}
    {% set first_day, late_day = changed["day"], changed["late_day"] %}
    {% if not (first_day or late_day) %} {{ return(plan) }} {% endif %}

    {% set days = transaction_days(plan.change_id) %}
    {% do plan.update(next_day=day_after(days[-1].day) if days else "1800-01-01") %}
    {# The day after the last transaction holds a row for everyone, so both it and its predecessor are redone. #}
    {% if last.get("next_day") and last.next_day != plan.next_day %}
        {% set first_day = [first_day, last.next_day, plan.next_day] | select | min %}
    {% endif %}
    {% do plan.update(first_day=[first_day, late_day] | select | min) %}

    {% if first_day %}
        {% do plan.update(spans=split_into_spans(first_day, days)) %}
        {% set is_one_new_day = first_day == last.get("next_day") and day_after(first_day) == plan.next_day %}
        {% do plan.spans[0].update(
            is_carried_forward=is_one_new_day and not plan.is_whole and config.meta_get("carries_forward", false)
        ) %}
    {% endif %}
    {% do plan.update(patch_spans=split_into_spans(late_day, days, is_patch=true)) if plan.first_day != first_day %}
    {{ return(plan) }}
{% endmacro %}

{% macro day_after(day) %}
    {{ return((modules.datetime.date.fromisoformat(day) + modules.datetime.timedelta(1)).isoformat()) }}
{% endmacro %}

{# How far into the two logs this build can see: a model is no more current than the tables that it reads. #}
{% macro reachable_changes(upstream, builds) %}
    {% set change_ids = [builds.input_changes.change_id] %}
    {% set score_change_ids = [builds.score_changes.score_change_id if reads_scores(model) else 0] %}
    {% for node in upstream if node.config.materialized == "by_day" %}
        {% set build = builds.get(node.name, {}) %}
        {% do change_ids.append(build.get("change_id", 0)) %}
        {% do score_change_ids.append(build.get("score_change_id", 0)) if reads_scores(node) %}
    {% endfor %}
    {{ return({"change_id": change_ids | min, "score_change_id": score_change_ids | min}) }}
{% endmacro %}

{#
  The earliest `day` on which an input that the model reads, or a score, has changed since its last build. Changes
  that need only their parties' rows rebuilt count towards `late_day` instead.
#}
{% macro first_changed_days(last, plan) %}
    {% set query %}
        select
            cast(min(case when not is_late then day end) as string) as day,
            cast(min(case when is_late then day end) as string) as late_day
        from
            (
                select
                    {{ config.meta_get("changed_from", "day") }} as day,
                    {% if party_column() and has_late_parties(plan.change_id) %}
                        {% set slice = "change_id, input, batch, day, transaction_day" %}
                        ({{ slice }}) in (select {{ slice }} from {{ relation_of("late_slices") }})
                        and change_id = {{ plan.change_id }}
                        and (input != 'labels' or {{ is_patched_by_transaction() }})
                    {% else %} false
                    {% endif %} as is_late
                from {{ relation_of("input_changes") }}
                where change_id > {{ last.change_id }} and input in ('{{ inputs_read() | join("', '") }}')
                {% if reads_scores(model) %}
                    union all
                    select day, false
                    from {{ relation_of("score_changes") }}
                    where score_change_id > {{ last.score_change_id }}
                {% endif %}
            ) as changes
        where day < date '2700-01-01'
    {% endset %}
    {{ return(run_query(query)[0]) }}
{% endmacro %}

{% macro has_late_parties(change_id) %}
    {% set query = late_party_ids() ~ " and change_id = " ~ change_id ~ " limit 1" %}
    {{ return(can_delete_rows() and run_query(query).rows | length > 0) }}
{% endmacro %}

{# Each day that had transactions at this point of the change log, with their number. #}
{% macro transaction_days(change_id) %}
    {% set query %}
        select cast(day as string) as day, sum(count_rows) as count_rows
        from ({{ logged_slices(relation_of("input_changes"), change_id) }}) as slices
        where input = 'transactions' and day < date '2700-01-01'
        group by slices.day
        order by 1
    {% endset %}
    {{ return(run_query(query).rows | list) }}
{% endmacro %}

{# A long span's sums outgrow the memory, and each short one reads the trailing days again. #}
{% macro split_into_spans(first_day, days, is_patch=false) %}
    {# A patch takes up to about a quarter of the rows. #}
    {% set scale = 4 if is_patch else 1 %}
    {% set most_rows = config.meta_get("span_rows", 3000000) * scale %}
    {% set spans = [{"first_day": first_day, "is_patch": is_patch}] %}
    {% set filled = namespace(rows=0, days=0) %}
    {% for each in days if each.day >= first_day %}
        {% set is_full = filled.rows and filled.rows + each.count_rows > most_rows %}
        {% if is_full or (filled.days >= 16 * scale and filled.rows >= 200000 * scale) %}
            {% do spans[-1].update(end_day=each.day) %}
            {% do spans.append({"first_day": each.day, "is_patch": is_patch}) %}
            {% set filled.rows, filled.days = 0, 0 %}
        {% endif %}
        {% set filled.rows, filled.days = filled.rows + each.count_rows, filled.days + 1 %}
    {% endfor %}
    {{ return(spans) }}
{% endmacro %}
