{#
  A measure is a column whose YAML has `config.meta.measure`. That one declaration gives its daily total, its sums
  over the window in both forms, and its feature, whose description is also the wording of its reason.

    party   payer, payee or merchant: whose transactions are taken.
    take    count, sum, max, active_days (days with a count above zero) or days_since (the latest such day). In
            lifetime_features there are also min and days_since_first.
    of      for sum, max and min, an expression over the columns of that party's daily totals model.
    where   a condition over the same columns. Default: every row.
    days    the window: 14 for the 14 days before, or [15, 42] for those from 15 to 42 days before. A measure
            of lifetime_features has none, and takes all days before.
#}
{% macro window_models() %}
    {# Which model sums the measures that each features model declares, by party. It may declare some of its own. #}
    {{
        return(
            {
                "customer_features": {"payer": "customer_activity", "payee": "customer_inflows"},
                "transaction_features": {"payer": "payer_history", "merchant": "merchant_history"},
                "lifetime_features": {"payer": "payer_lifetimes", "payee": "payee_lifetimes"},
            }
        )
    }}
{% endmacro %}

{% macro measures_declared_in(name) %}
    {% set measures = [] %}
    {% for column in graph.nodes["model.fraudmart." ~ name].columns.values() if "measure" in column.config.meta %}
        {% set declared = column.config.meta.measure %}
        {% set days = declared.days if declared.get("days") is sequence else [1, declared.get("days")] %}
        {% set daily_take = declared.take if declared.take in ("sum", "max", "min") else "count" %}
        {% do measures.append(
            dict(
                declared,
                name=column.name,
                data_type=column.data_type,
                nearest=days[0],
                farthest=days[1],
                daily=(daily_take, declared.get("of", "1"), declared.get("where", "true")),
            )
        ) %}
    {% endfor %}
    {{ return(measures) }}
{% endmacro %}

{#
  All measures of a party. Each gains `window_model`, and `total`: the column of the daily totals that it is summed
  from. Measures that differ only in their window share a total, which has the name of the first without its days.
#}
{% macro measures_of(party) %}
    {% set measures, totals = [], {} %}
    {% for features, by_party in window_models().items() if execute and party in by_party %}
        {% set declared = measures_declared_in(features) + measures_declared_in(by_party[party]) %}
        {% for measure in declared if measure.party == party %}
            {% set stem = modules.re.sub("_([0-9]+d|ever)$", "", measure.name) %}
            {% do totals.setdefault(measure.daily, measure.name if stem in totals.values() else stem) %}
            {% do measure.update(window_model=by_party[party], total=totals[measure.daily]) %}
            {% do measures.append(measure) %}
        {% endfor %}
    {% endfor %}
    {{ return(measures) }}
{% endmacro %}

{# The select list of a party's daily totals. Only rows that meet `counted` add to any of them. #}
{% macro daily_totals(party, counted=none) %}
    {% for measure in measures_of(party) | unique(attribute="total") %}
        {% set take, value, condition = measure.daily %}
        {% set condition = counted ~ " and (" ~ condition ~ ")" if counted else condition %}
        {% if take == "count" %} {{ count_where(condition) }}
        {% elif take == "sum" %} {{ amount_where(condition, value) }}
        {% else %} {{ take }} (case when {{ condition }} then {{ value }} end)
        {% endif %} as {{ measure.total }},
    {% endfor %}
{% endmacro %}

{# Most daily sums are zero. In this order the zeros lie together, and the table takes a third less space. #}
{% macro compact_order(party) %}
    day
    {% for measure in measures_of(party) | selectattr("take", "==", "sum") | unique(attribute="total") %}
        , {{ measure.total }} > 0
    {% endfor %}
{% endmacro %}

{# The select list of the features that a model declares as measures. Each window model is joined under its own name. #}
{% macro measured_features(name, as_of) %}
    {% for measure in (measures_declared_in(name) if execute else []) %}
        {% set column = window_models()[name][measure.party] ~ "." ~ measure.name %}
        {% if measure.take.startswith("days_since") %} {% set column = days_between(column, as_of) %}
        {% elif measure.take not in ("max", "min") %} {% set column = "coalesce(" ~ column ~ ", 0)" %}
        {% endif %}
        cast({{ column }} as {{ measure.data_type or "float" }}) as {{ measure.name }},
    {% endfor %}
{% endmacro %}
