{# What a by_day model reads, near or far, and what that means for it. #}
{% macro relation_of(name) %} {{ return(graph.nodes["model.fraudmart." ~ name].relation_name) }} {% endmacro %}

{#
  The models and seeds behind a node. The search passes through views, and through by_day tables if `is_deep`. It
  stops at the tables that Python fills, and leaves out the change log, which reads every input.
#}
{% macro upstream_nodes(node, is_deep) %}
    {% set found, waiting = {}, node.depends_on.nodes | list %}
    {% set nodes = graph["nodes"] %}
    {% for id in waiting if id not in found and id in nodes and nodes[id]["fqn"][:2] != ["fraudmart", "changes"] %}
        {% set parent = nodes[id] %}
        {% do found.update({id: parent}) %}
        {% if parent.config.materialized not in (["kept"] if is_deep else ["kept", "by_day"]) %}
            {% do waiting.extend(parent.depends_on.get("nodes", [])) %}
        {% endif %}
    {% endfor %}
    {{ return(found.values() | sort(attribute="unique_id")) }}
{% endmacro %}

{% macro inputs_read() %}
    {% set inputs = [] %}
    {% for node in upstream_nodes(model, is_deep=true) if node.fqn[:2] == ["fraudmart", "staging"] %}
        {% do inputs.append(node.name.removeprefix("stg_")) %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}

{# The reporting layer comes after the scores, and follows their log as well as that of the inputs. #}
{% macro reads_scores(node) %} {{ return(node.fqn[1] == "reporting") }} {% endmacro %}

{#
  A hash of all that gives the model's rows their meaning, apart from the inputs. A new one rebuilds every day.
  Views count by their stored text, which has the values of vars and macros in it.
#}
{% macro definition_of(upstream, builds) %}
    {% set parts = [sql, view_texts(upstream | selectattr("config.materialized", "==", "view") | list)] %}
    {% for node in upstream if node.config.materialized != "view" %}
        {% if node.config.materialized == "by_day" %} {% do parts.append(builds.get(node.name, {}).get("definition")) %}
        {% elif node.resource_type == "seed" %}
            {% do parts.append(run_query("select * from " ~ node.relation_name).rows | map("list") | map("string") | sort) %}
        {% else %} {% do parts.append(node.checksum.checksum) %}
        {% endif %}
    {% endfor %}
    {{ return(local_md5(parts | string)) }}
{% endmacro %}
