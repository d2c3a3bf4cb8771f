{# Amounts are added up, so all that have no rate must be in one currency: the base. #}
{% test one_currency(model) %}
    {% set base = (var("base_currency", none) or "") | upper %}
    with
        currencies as (
            select currency, bool_or(rate is null) as lacks_rate
            from {{ fraudmart.tested_relation() }}
            where currency is not null
            group by currency
        )

    select currency
    from currencies
    where
        lacks_rate and {% if base %} currency != {{ fraudmart.text(base) }}
        {% else %} (select count(*) from currencies) > 1
        {% endif %}
{% endtest %}
