{# The slices of the inputs as they are now: of the batches that are `unread`. #}
{% macro current_slices(unread) %}
    {{ transaction_slices(unread.transactions, unread.counted) }}
    union all
    {{ decision_slices(unread.decisions) }}
    union all
    {{ label_slices(unread.labels) }}
    union all
    {{ customer_slices(unread.customers) }}
    union all
    {{ finding_slices(unread.customer_labels) }}
    {% for name, columns in {
        "links": "customer_id, kind, value",
        "accounts": "account_id, customer_id",
        "merchants": "merchant_id, category, mcc",
        "signals": "transaction_id, customer_id, name, value",
        "rates": "currency, rate",
        "watchlist": "customer_id, action, reason, replaced_at",
        "reviews": "entity_type, entity_id, verdict, reviewer, notes",
    }.items() %}
        union all
        select
            '{{ name }}',
            _batch,
            cast(known_at as date),
            null,
            count(*),
            {{ slice_checksum(name, columns ~ ", known_at") }}
        from {{ ref("fraudmart", "stg_" ~ name) }}
        where {{ unread[name] }}
        group by _batch, cast(known_at as date)
    {% endfor %}
{% endmacro %}

{# Counting shows rows that were deleted or replaced. Only unread batches get a checksum; the others have null. #}
{% macro transaction_slices(is_unread, is_counted) %}
    {% set transactions = ref("fraudmart", "stg_transactions") %}
    {% set columns = declared_input("transactions").columns | reject("==", "_batch") | join(", ") if execute %}
    select 'transactions' as input, _batch as batch, day, day as transaction_day, count_rows, checksum
    from
        (
            select _batch, day, count(*) as count_rows
            from {{ transactions }}
            where {{ is_counted }}
            group by _batch, day
        ) as counted
    left join
        (
            select _batch, day, {{ slice_checksum("transactions", columns) }} as checksum
            from {{ transactions }}
            where {{ is_unread }}
            group by _batch, day
        ) as checked using (_batch, day)
{% endmacro %}

{% macro decision_slices(is_unread) %}
    select
        'decisions',
        _batch,
        day,
        day,
        count(*),
        {{ slice_checksum("decisions", "transaction_id, decision, incumbent_decision, has_baseline") }}
    from {{ ref("fraudmart", "stg_decisions") }} as decisions
    left join {{ transactions_near("decisions", is_unread) }} as transactions using (transaction_id)
    where {{ is_unread }}
    group by _batch, day
{% endmacro %}

{% macro label_slices(is_unread) %}
    select
        'labels',
        _batch,
        case when day is not null then cast({{ label_known_at("labels", "transactions") }} as date) end,
        day,
        count(*),
        {{ slice_checksum("labels", "transaction_id, outcome, reported_at, source") }}
    from {{ ref("fraudmart", "stg_labels") }} as labels
    left join {{ transactions_near("labels", is_unread) }} as transactions using (transaction_id)
    where {{ is_unread }}
    group by 2, 3, 4
{% endmacro %}

{# A customer label with no time at all is known on the last day that has transactions. #}
{% macro finding_slices(is_unread) %}
    select
        'customer_labels',
        _batch,
        day,
        null,
        count(*),
        {{ slice_checksum("customer_labels", "customer_id, is_drop, known_at") }}
    from
        (
            select *, cast(coalesce(known_at, last_at) as date) as day
            from {{ ref("fraudmart", "stg_customer_labels") }}
            cross join (select max(occurred_at) as last_at from {{ ref("fraudmart", "stg_transactions") }}) as now
            where {{ is_unread }}
        ) as findings
    group by _batch, day
{% endmacro %}

{# A customer's opening reaches a stored table only from the first day after it on which they receive a transfer. #}
{% macro customer_slices(is_unread) %}
    {% set customers = "(select * from " ~ ref("fraudmart", "stg_customers") ~ " where " ~ is_unread ~ ")" %}
    {% set earliest = "select cast(cast(min(opened_at) as date) as string) from " ~ customers ~ " as customers" %}
    {% set first_opening = (run_query(earliest)[0][0] or "2700-01-01") if is_building() else "1800-01-01" %}
    select 'customers', _batch, day, null, count(*), {{ slice_checksum("customers", "customer_id, opened_at") }}
    from {{ customers }} as customers
    left join
        (
            select customers.customer_id, min(day) as day
            from {{ ref("fraudmart", "stg_transactions") }} as transactions
            join {{ customers }} as customers on receiver_id = customers.customer_id and occurred_at >= opened_at
            where occurred_at >= date '{{ first_opening }}'
            group by customers.customer_id
        ) as first_paid using (customer_id)
    group by _batch, day
{% endmacro %}
