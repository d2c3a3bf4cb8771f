{# Decides from which day a by_day model must be rebuilt, and records that it was. #}
{% macro state_table(name) %} {{ return(graph.nodes["model.fraudmart." ~ name].relation_name) }} {% endmacro %}

{% macro plan_build(sql) %}
    {% set builds = {} %}
    {% set changes = fraudmart.state_table("input_changes") %}
    {# In case a release of the engine has changed its hash. It comes back in the row without a name. #}
    {% set sample_code = fraudmart.code_of("'a text of over twelve bytes', 'short'") %}
    {% set latest_builds %}
        select
            model,
            max_by(lineage, sequence),
            max_by(change_id, sequence),
            max_by(cast(frontier as string), sequence),
            (select coalesce(max(change_id), 0) from {{ changes }})
        from {{ fraudmart.state_table("builds") }}
        group by model
        union all
        select '', cast({{ sample_code }} as string), 0, '', coalesce(max(change_id), 0) from {{ changes }}
    {% endset %}
    {% set found = run_query(latest_builds) %}
    {% for row in found %}
        {% do builds.update({row[0]: {"lineage": row[1], "change_id": row[2] | int, "frontier": row[3]}}) %}
    {% endfor %}
    {% set last = builds.get(model.name, {"change_id": 0}) %}

    {# A model is no more current than those it reads, and is rebuilt whole when any of them was redefined. #}
    {% set ancestors = fraudmart.ancestors(model, {}).values() | sort(attribute="unique_id") %}
    {% set seen, inputs = [found[0][4] | int], [""] %}
    {% set lineage = [sql, var("inputs"), var("label_maturity_days"), var("timezone"), builds[""].lineage] %}
    {% for node in ancestors %}
        {% if node.config.materialized == "by_day" %}
            {% do seen.append(builds.get(node.name, {}).get("change_id", 0)) %}
            {% do lineage.append(builds.get(node.name, {}).get("lineage")) %}
        {% elif node.resource_type == "seed" %}
            {% do lineage.append(run_query("select * from " ~ node.relation_name).rows | map("list") | map("string") | sort) %}
        {% else %} {% do lineage.append(node.checksum.checksum) %}
        {% endif %}
        {% do inputs.append(node.name[4:]) if node.fqn[:2] == ["fraudmart", "staging"] %}
    {% endfor %}

    {% set days_sql %}
        select cast(day as string), max_by(count_rows, change_id), cast(day + 1 as string)
        from {{ changes }}
        where input = 'transactions' and batch = -1 and change_id <= {{ seen | min }}
        group by day
        having max_by(count_rows, change_id) > 0
        union all
        select cast(min({{ config.meta_get("changed_from", "day") }}) as string), 0, null
        from {{ changes }}
        where change_id > {{ last.change_id }} and input in ('{{ inputs | join("', '") }}')
        order by 1
    {% endset %}
    {% set days, starts, frontiers = [], [], ["1800-01-01"] %}
    {% for row in run_query(days_sql) if row[0] %}
        {% if row[2] %} {% do days.append((row[0], row[1] | int)) %} {% do frontiers.append(row[2]) %}
        {% else %} {% do starts.append(row[0]) %}
        {% endif %}
    {% endfor %}

    {# The day after the last transaction holds a row for every customer, so it is redone when it moves. #}
    {% set frontier = frontiers[-1] %}
    {% do starts.extend([last.frontier, frontier]) if starts and last.frontier and last.frontier != frontier %}

    {% set hash = local_md5(lineage | string) %}
    {% set is_whole = should_full_refresh() or load_cached_relation(this) is none or last.lineage != hash %}
    {{
        return(
            {
                "is_whole": is_whole,
                "was_built": model.name in builds,
                "is_behind": last.change_id != seen | min,
                "first_day": "1800-01-01" if is_whole else (starts | min if starts else none),
                "days": days,
                "frontier": frontier,
                "lineage": hash,
                "change_id": seen | min,
            }
        )
    }}
{% endmacro %}

{# Every model and seed that a node reads, near or far. The change log reads all inputs and does not count. #}
{% macro ancestors(node, found) %}
    {% for id in node.depends_on.get("nodes", []) %}
        {% if id in graph.nodes and id not in found and id != "model.fraudmart.input_changes" %}
            {% do found.update({id: graph.nodes[id]}) %} {% do fraudmart.ancestors(graph.nodes[id], found) %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{% macro record_build(plan, sql) %}
    {% set builds = fraudmart.state_table("builds") %}
    {% call statement("record") %}
        insert into {{ builds }}
        select
            coalesce(max(sequence), 0) + 1,
            '{{ model.name }}',
            '{{ plan.lineage }}',
        {{ plan.change_id }},
            date '{{ plan.first_day or "2800-01-01" }}',
            date '{{ plan.frontier }}',
        {{ fraudmart.text(sql) if plan.is_whole else "null" }}
        from {{ builds }}
    {% endcall %}
{% endmacro %}
