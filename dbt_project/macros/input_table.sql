{#
  An input in the shape that sources.yml declares: the `raw` table, the team's own relation that the `inputs`
  setting names, or no rows when there is neither. A host's own table that happens to have our name has no `_batch`.
#}
{% macro input_table(name) %}
    {% set own = var("inputs").get(name) %}
    {% if not own %} {% set relation = source("fraudmart", name) %}
    {% elif own.get("ref") %} {% set relation = ref(own["ref"]) %}
    {% elif own.get("source") %} {% set relation = source(own["source"][0], own["source"][1]) %}
    {% else %} {% set relation = own.get("table") %}
    {% endif %}

    {% if not execute %} select 1
    {% else %}
        {% set declared = graph.sources["source.fraudmart.fraudmart." ~ name] %}
        {% if own %} {{ mapped_table(declared, relation, own) }}
        {% elif load_relation(relation) and "_batch" in adapter.get_columns_in_relation(relation) | map(attribute="name") %}
            select * from {{ relation }}
        {% else %} {{ no_rows(declared.columns) }}
        {% endif %}
    {% endif %}
{% endmacro %}

{% macro mapped_table(declared, relation, own) %}
    {% set where = "inputs." ~ declared.name %}
    {% if not relation %}
        {{ exceptions.raise_compiler_error(where ~ " needs one of ref, source and table.") }}
    {% endif %}
    {% set present = {} %}
    {% for column in get_column_schema_from_query("select * from " ~ relation ~ " where false") %}
        {% do present.update({column.name | lower: column}) %}
    {% endfor %}

    {% set mapping = dict(own.get("columns", {}), _batch=own.get("arrived_at"), _row=own.get("arrived_at")) %}
    {% for name in own.get("columns", {}) if name not in declared.columns %}
        {{ exceptions.raise_compiler_error(where ~ ".columns: " ~ name ~ " is none of " ~ declared.columns | join(", ")) }}
    {% endfor %}
    {% set required = declared.config.meta.required + (["transaction_id"] if declared.name == "transactions" else []) %}

    select
        {% for name, column in declared.columns.items() %}
            {% set wanted = mapping.get(name) or (name if name[0] != "_" and name != "extras" else "") %}
            {% set found = present.get(wanted | lower) %}
            {% if not found and (mapping.get(name) or name in required) %}
                {{
                    exceptions.raise_compiler_error(
                        relation ~ " has no column " ~ wanted ~ ". Name one of " ~ present | join(", ")
                        ~ " in " ~ where ~ (".arrived_at" if name[0] == "_" else ".columns." ~ name) ~ "."
                    )
                }}
            {% endif %}
            cast(
                {{ mapped_column(column, found, own.get("values", {}).get(name, {})) }} as {{ column.data_type }}
            ) as {{ name }}{{ "," if not loop.last }}
        {% endfor %}
    from {{ relation }}
{% endmacro %}

{% macro mapped_column(column, found, values) %}
    {% set value = identifier(found.name) if found else "null" %}
    {% set kind = found.dtype | lower if found else "" %}
    {% set value = local_time(value) if has_zone(kind) else value %}
    {% set written = "nullif(trim(cast(" ~ value ~ " as string)), '')" %}
    {% if column.name in ("_batch", "_row") %}
        {# Rows that arrived on one day form a batch. Batch 0 has no known arrival and is checked on every build. #}
        {% if not found or "int" in kind %} coalesce({{ value }}, 0)
        {% elif column.name == "_row" %} {{ micros("cast(" ~ value ~ " as timestamp)") }}
        {% else %} coalesce({{ days_between("date '1900-01-01'", "cast(" ~ value ~ " as date)") }}, 0)
        {% endif %}
    {% elif values %}
        case
            {% for theirs, ours in values.items() %}
                when lower({{ written }}) = {{ text(theirs | lower) }} then {{ text(ours) }}
            {% endfor %}
            else lower({{ written }})
        end
    {% elif column.name == "mcc" %}
        case
            when length(split_part({{ written }}, '.', 1)) < 4
            then lpad(split_part({{ written }}, '.', 1), 4, '0')
            else split_part({{ written }}, '.', 1)
        end
    {% elif column.name == "currency" %} upper({{ written }})
    {% elif column.name == "outcome" %}
        case
            when lower({{ written }}) in ('1', 'true', 'yes')
            then 'fraud'
            when lower({{ written }}) in ('0', 'false', 'no')
            then 'genuine'
            else lower({{ written }})
        end
    {% elif column.name in ("kind", "decision", "baseline_decision") %} lower({{ written }})
    {% elif column.data_type == "string" %} {{ written }}
    {% else %} {{ value }}
    {% endif %}
{% endmacro %}
