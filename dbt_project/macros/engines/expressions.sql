{# The expressions that engines spell differently. The default is DuckDB's. #}
{% macro days_between(earlier, later) %}
    {{ return(adapter.dispatch("days_between", "fraudmart")(earlier, later)) }}
{% endmacro %}
{% macro default__days_between(earlier, later) %} (({{ later }}) - ({{ earlier }})) {% endmacro %}

{% macro micros(moment) %} {{ return(adapter.dispatch("micros", "fraudmart")(moment)) }} {% endmacro %}
{% macro default__micros(moment) %} epoch_us({{ moment }}) {% endmacro %}

{# A repeatable number from 0 to 2^32 - 1 for a text, the same on every engine. #}
{% macro number_of(text) %} {{ return(adapter.dispatch("number_of", "fraudmart")(text)) }} {% endmacro %}
{# DuckDB moves a filter below the joins only if it cannot fail, hence try_cast. #}
{% macro default__number_of(text) %} try_cast('0x' || substr(md5({{ text }}), 1, 8) as bigint) {% endmacro %}

{#
  A 64-bit number for a text. It comes from md5, since DuckDB's own quick hash gives many similar texts the same
  number. It differs between engines.
#}
{% macro code_of(text) %} {{ return(adapter.dispatch("code_of", "fraudmart")(text)) }} {% endmacro %}
{% macro default__code_of(text) %} cast(md5_number_lower({{ text }}) >> 1 as bigint) {% endmacro %}

{# An aggregate that changes when any row of its group does. #}
{% macro checksum(columns) %} {{ return(adapter.dispatch("checksum", "fraudmart")(columns)) }} {% endmacro %}
{% macro default__checksum(columns) %}
    cast(sum(md5_number_lower(cast(row({{ columns }}) as string))) as string)
{% endmacro %}

{% macro whole_quotient(number, divisor) %}
    {{ return(adapter.dispatch("whole_quotient", "fraudmart")(number, divisor)) }}
{% endmacro %}
{% macro default__whole_quotient(number, divisor) %} divide({{ number }}, {{ divisor }}) {% endmacro %}

{# A text with only its letters and digits. #}
{% macro without_punctuation(value) %}
    {{ return(adapter.dispatch("without_punctuation", "fraudmart")(value, text("[^\\pL\\pN]"))) }}
{% endmacro %}
{% macro default__without_punctuation(value, pattern) %}
    regexp_replace({{ value }}, {{ pattern }}, '', 'g')
{% endmacro %}

{% macro json_text(column, key) %} {{ return(adapter.dispatch("json_text", "fraudmart")(column, key)) }} {% endmacro %}
{% macro default__json_text(column, key) %}
    json_extract_string({{ column }}, {{ text("/" ~ key | replace("~", "~0") | replace("/", "~1")) }})
{% endmacro %}

{% macro json_number(column, key) %} cast({{ json_text(column, key) }} as double) {% endmacro %}

{# A double as a decimal(18, 4). #}
{% macro four_places(number) %} {{ return(adapter.dispatch("four_places", "fraudmart")(number)) }} {% endmacro %}
{% macro default__four_places(number) %} cast({{ number }} as decimal(18, 4)) {% endmacro %}

{% macro has_zone(type) %} {{ return(adapter.dispatch("has_zone", "fraudmart")(type)) }} {% endmacro %}
{% macro default__has_zone(type) %} {{ return("with time zone" in type or "timestamptz" in type) }} {% endmacro %}

{# A timestamp that carries a zone, as the workspace's local time. #}
{% macro local_time(column) %} {{ return(adapter.dispatch("local_time", "fraudmart")(column)) }} {% endmacro %}
{% macro default__local_time(column) %} timezone({{ text(var("timezone")) }}, {{ column }}) {% endmacro %}

{# A string literal and an identifier in which users' text stays text. #}
{% macro text(value) %} {{ return(adapter.dispatch("text", "fraudmart")(value | string)) }} {% endmacro %}
{% macro default__text(value) %} {{ return("'" ~ value | replace("'", "''") ~ "'") }} {% endmacro %}

{% macro identifier(name) %}
    {% set mark = adapter.quote("")[0] %} {{ return(mark ~ name | replace(mark, mark ~ mark) ~ mark) }}
{% endmacro %}
