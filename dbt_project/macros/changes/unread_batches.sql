{#
  For each input, a condition on `_batch` that finds the rows which the change log may not know as they are now. The
  one under `counted` finds the transactions that are counted by day. A team's own table can change anywhere, but a
  checksum of all its rows would take too long.
#}
{% macro unread_batches() %}
    {% set batches = batch_sizes() if is_building() and is_incremental() else [] %}
    {% set conditions = {} %}
    {% for name in input_names() %}
        {% do conditions.update({name: unread_condition(name, batches | selectattr("input", "==", name) | list)}) %}
    {% endfor %}
    {% do conditions.update(counted="true" if "transactions" in var("inputs") else conditions.transactions) %}
    {{ return(conditions) }}
{% endmacro %}

{% macro unread_condition(name, batches) %}
    {% if not batches or batches[0].newest_logged is none %} {{ return("true") }} {% endif %}
    {% set newest = batches[0].newest_logged | int %}
    {% set resized = batches | selectattr("is_resized") | map(attribute="batch") | map("int") | select("<=", newest) | list %}
    {% set is_counted_whole = name == "transactions" and name in var("inputs") %}

    {# An unload may move rows to other batches, and the undated rows of what is now the first load hold earlier. #}
    {% if not is_counted_whole and batches | selectattr("is_gone") | first %} {{ return("true") }} {% endif %}

    {# A team's newest batch may still be changing, and batch 0 holds their rows without a time of arrival. #}
    {% set listed = [newest, 0] if name in var("inputs") else [] %}
    {% do listed.extend(resized) if not is_counted_whole %}
    {{ return("(_batch > " ~ newest ~ (" or _batch in (" ~ listed | join(", ") ~ ")" if listed else "") ~ ")") }}
{% endmacro %}

{# Each input's newest logged batch, and its earlier batches whose number of rows is not the logged one. #}
{% macro batch_sizes() %}
    {% set query %}
        with
            stored as (
                {% for name in input_names() %}
                    select '{{ name }}' as input, '{{ feed_id(name) }}' as feed, _batch as batch, count(*) as count_rows
                    from {{ ref("fraudmart", "stg_" ~ name) }}
                    group by _batch {{ "union all" if not loop.last }}
                {% endfor %}
            ),

            logged as (
                select input, feed, batch, sum(count_rows) as count_rows
                from ({{ logged_slices(this) }}) as slices
                where feed = {{ current_feed() }}
                group by input, feed, batch
            ),

            compared as (
                select
                    input,
                    batch,
                    stored.count_rows is distinct from logged.count_rows as is_resized,
                    stored.count_rows is null as is_gone,
                    max(logged.batch) over (partition by input) as newest_logged
                from stored
                full join logged using (input, feed, batch)
            )

        select *
        from compared
        where batch = newest_logged or (is_resized and batch < newest_logged)
    {% endset %}
    {{ return(run_query(query).rows | list) }}
{% endmacro %}

{% macro current_feed() %}
    case input {% for name in input_names() %} when '{{ name }}' then '{{ feed_id(name) }}' {% endfor %} end
{% endmacro %}
