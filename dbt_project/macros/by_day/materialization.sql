{#
  Replaces whole days, from the earliest one that has changed since the model was last built. It works through them
  a span at a time, so that memory is bounded. The build is recorded last, so one that dies is done again.

  The model's `meta` may set:
    day_column      the column that holds a row's day. Default: day.
    changed_from    the column of input_changes that says from when a change matters. Default: day.
    party_column    the column that names the customer or merchant on whose transactions alone a row depends. For late
                    rows, only their parties' rows are rebuilt. See is_patch(). With transaction_id, a row depends on
                    one transaction alone, and new labels are patched in too.
    span_rows       the most transactions in one span.
    carries_forward true if the model has a quicker form for one new day. See is_carried_forward().
#}
{% materialization by_day, default %}
    {% set relation = this.incorporate(type="table") %}
    {% set existing = load_cached_relation(this) %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}

    {% if fraudmart.is_trial_run() %} {% set outcome = fraudmart.try_by_day(relation, existing) %}
    {% else %} {% set outcome = fraudmart.build_by_day(relation, existing) %}
    {% endif %}

    {% do fraudmart.finish_table(relation, existing, outcome) %}
    {{ return({"relations": [relation]}) }}
{% endmaterialization %}

{% macro day_column() %} {{ return(config.meta_get("day_column", "day")) }} {% endmacro %}

{% macro party_column() %} {{ return(config.meta_get("party_column")) }} {% endmacro %}

{% macro is_patched_by_transaction() %} {{ return(party_column() == "transaction_id") }} {% endmacro %}

{% macro build_by_day(relation, existing) %}
    {% set plan = plan_build(existing) %}
    {% if plan.first_day %}
        {% do limit_memory() %}
        {% if plan.is_whole %}
            {% do record_unfinished_build(plan) if existing %} {% do recreate_empty(relation, existing) %}
        {% elif config.meta_get("carries_forward") %} {% do record_unfinished_build(plan) %}
        {% endif %}
    {% endif %}

    {% for span in plan.spans %}
        {% do model.update({"span": dict(span, next_day=plan.next_day)}) %}
        {% set query = render(model.raw_code) %}
        {% if span.is_carried_forward %} {% do replace_days_from_themselves(relation, span.first_day, query) %}
        {% else %}
            {% do delete_days(relation, span.first_day) if loop.first and not plan.is_whole %}
            {% do insert_days(relation, query) %}
        {% endif %}
    {% endfor %}

    {# This comes last, since it also puts right what the spans above made of these parties' outdated rows. #}
    {% set listed_ids = listed_transactions() if plan.patch_spans else "" %}
    {% for span in plan.patch_spans %}
        {% do model.update({"span": dict(span, listed_ids=listed_ids)}) %}
        {% do delete_late_parties(relation, span.first_day) if loop.first %}
        {% do insert_days(
            relation, "select * from (" ~ render(model.raw_code) ~ "\n) where " ~ is_late_party(party_column())
        ) %}
    {% endfor %}

    {% do record_build(plan) if plan.first_day or plan.is_behind %}
    {% set done = [] %}
    {% for span in plan.spans[:1] %}
        {% do done.append(("carried forward from " if span.is_carried_forward else "from ") ~ span.first_day) %}
    {% endfor %}
    {% do done.append("late parties from " ~ plan.first_day) if plan.patch_spans %}
    {{ return(done | join(", ") or "up to date") }}
{% endmacro %}

{# With --empty or --sample the inputs are not the real ones, so a table that has the right columns is left alone. #}
{% macro try_by_day(relation, existing) %}
    {% set wanted = get_columns_in_query(sql) | sort %}
    {% if existing and adapter.get_columns_in_relation(existing) | map(attribute="name") | sort == wanted %}
        {{ return("kept") }}
    {% endif %}
    {% do record_unfinished_build({"is_whole": true, "change_id": 0, "score_change_id": 0}) %}
    {% do recreate_empty(relation, existing) %}
    {{ return("empty") }}
{% endmacro %}

{% macro recreate_empty(relation, existing) %}
    {% do adapter.drop_relation(existing) if existing and not existing.is_table %}
    {% do create_empty(relation, sql, day_column()) %}
{% endmacro %}

{# What dbt's own materializations do once a table is written. #}
{% macro finish_table(relation, existing, outcome) %}
    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do apply_grants(relation, config.get("grants"), should_revoke=should_revoke(existing, full_refresh_mode=true)) %}
    {% do persist_docs(relation, model) %}
    {% do commit_transaction() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {% do store_raw_result("main", outcome, "OK", 0) %}
{% endmacro %}
