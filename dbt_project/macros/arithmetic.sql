{# A quotient that is null, not an error or infinite, when the denominator is zero. #}
{% macro ratio(numerator, denominator) %}
    (cast({{ numerator }} as double) / nullif(cast({{ denominator }} as double), 0))
{% endmacro %}

{% macro hours_between(earlier, later) %}
    (cast({{ micros(later) }} - {{ micros(earlier) }} as double) / 3600000000)
{% endmacro %}

{# `count_if` and `sum` give null over no rows, or in a type wider than is worth storing. #}
{% macro count_where(condition) %} cast(count(case when {{ condition }} then 1 end) as int) {% endmacro %}

{% macro amount_where(condition, amount="amount") %}
    cast(coalesce(sum(case when {{ condition }} then {{ amount }} end), 0) as decimal(18, 4))
{% endmacro %}

{# A sum of doubles whose last digits do not depend on the order of the rows, so a view that is read twice is the same. #}
{% macro steady_sum(number, window="", places=20) %}
    cast(sum(cast({{ number }} as decimal(38, {{ places }}))) {{ window }} as double)
{% endmacro %}

{% macro mcc_groups() %} {{ return(["a", "c", "f", "h", "j", "o", "q", "r", "t", "u", "x", "z"]) }} {% endmacro %}

{% macro first_of(unit, day="day") %} cast(date_trunc('{{ unit }}', {{ day }}) as date) {% endmacro %}

{# The whole numbers from 0 to `last`, as a relation with one column, `n`. #}
{% macro numbers(last) %}
    (select n from (values {% for n in range(last + 1) %} ({{ n }}){{ "," if not loop.last }} {% endfor %}) as t(n))
{% endmacro %}

{# A repeatable number from 0 to 1 for an id, by which rows are sampled. #}
{% macro draw(id) %} cast({{ number_of(id) }} as double) / 4294967296 {% endmacro %}
