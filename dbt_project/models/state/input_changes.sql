{{ config(materialized="incremental", incremental_strategy="append", full_refresh=false) }}
-- depends_on: {{ ref("fraudmart", "builds") }}
{% set inputs = ["transactions", "decisions", "labels", "customers", "customer_labels", "accounts", "merchants", "signals", "rates"] %}
{% set unread = unread_batches(inputs) %}
{% do limit_memory() if execute %}
{# Not a CTE, which the engine would fill with the whole history once, instead of skipping to the rows each join needs. #}
{% set transactions = ref("fraudmart", "stg_transactions") %}

with
    {% for name in inputs %}
        new_{{ name }} as (select * from {{ ref("fraudmart", "stg_" ~ name) }} where {{ unread[name] }}),
    {% endfor %}

    -- A customer's details matter only from the first day on which they are paid, or else tomorrow.
    appearances as (
        select payee_id as customer_id, min(day) as day
        from {{ transactions }}
        where payee_id in (select customer_id from new_customers)
        group by payee_id
    ),

    -- Each unread row's checksum, under the day on which it takes effect and the day of its transaction.
    slices as (
        select
            'transactions' as input,
            _batch as batch,
            day,
            day as transaction_day,
            count(*) as count_rows,
            {{ checksum("transaction_id, occurred_at, customer_id, amount, kind, payee_id, merchant_id, mcc, channel, currency, account_id, balance_before, balance_after, is_declined, extras") }}
            as checksum
        from new_transactions
        group by all

        union all
        select
            'decisions',
            new._batch,
            day,
            day,
            count(*),
            {{ checksum("transaction_id, decision, incumbent_decision, has_baseline") }}
        from new_decisions as new
        left join {{ transactions_near("decisions", unread) }} as transactions using (transaction_id)
        group by all

        union all
        select
            'labels',
            new._batch,
            case when day is not null then cast({{ label_known_at("new", "transactions") }} as date) end,
            day,
            count(*),
            {{ checksum("transaction_id, outcome, reported_at") }}
        from new_labels as new
        left join {{ transactions_near("labels", unread) }} as transactions using (transaction_id)
        group by all

        union all
        select
            'customers',
            _batch,
            coalesce(day, (select max(day) + 1 from {{ transactions }})),
            null,
            count(*),
            {{ checksum("customer_id, opened_at") }}
        from new_customers
        left join appearances using (customer_id)
        group by all

        {% for name, columns in {
            "customer_labels": "customer_id, is_drop",
            "accounts": "account_id, customer_id",
            "merchants": "merchant_id, category, mcc",
            "signals": "transaction_id, customer_id, name, value",
            "rates": "currency, rate",
        }.items() %}
            union all
            select '{{ name }}', _batch, cast(known_at as date), null, count(*), {{ checksum(columns ~ ", known_at") }}
            from new_{{ name }}
            group by all
        {% endfor %}

        -- Batch -1 counts whole days, which shows transactions that were deleted or moved to another day.
        union all
        select 'transactions', -1, day, day, count(*), ''
        from {{ transactions }}
        group by all
    ),

    current_slices as (
        select
            input,
            case input {% for name in inputs %} when '{{ name }}' then '{{ feed_id(name) }}' {% endfor %} end as feed,
            batch,
            coalesce(day, date '2700-01-01') as day,
            coalesce(transaction_day, day, date '2700-01-01') as transaction_day,
            count_rows,
            checksum
        from slices
    )

{% if not is_incremental() %} select cast(1 as bigint) as change_id, * from current_slices
{% else %}
        ,
        logged as (
            select
                input,
                max_by(feed, change_id) as feed,
                batch,
                day,
                transaction_day,
                max_by(count_rows, change_id) as count_rows,
                max_by(checksum, change_id) as checksum
            from {{ this }}
            group by all
            having max_by(count_rows, change_id) > 0
        ),

        batches as (
            {% for name in inputs %}
                select distinct '{{ name }}' as input, _batch as batch, {{ unread[name] }} as is_unread
                from {{ ref("fraudmart", "stg_" ~ name) }} {{ "union all" if not loop.last }}
            {% endfor %}
        ),

        vanished as (
            select logged.*, batches.batch is null and logged.batch > 0 as is_batch_gone
            from logged
            left join batches using (input, batch)
            left join current_slices as still using (input, batch, day, transaction_day)
            where still.count_rows is null and coalesce(batches.is_unread, true)
        ),

        changed as (
            (
                select *
                from current_slices
                except
                select *
                from logged
            )
            union all
            select input, feed, batch, day, transaction_day, 0, ''
            from vanished
            -- The rows of a batch that was taken back may have come to matter earlier than was logged.
            union all
            select distinct input, feed, batch, date '1800-01-01', date '1800-01-01', 0, ''
            from vanished
            where is_batch_gone and input != 'transactions'
        )

    -- The hint makes Spark write one file, so that a change is logged whole or not at all.
    select  /*+ repartition(1) */
        (select coalesce(max(change_id), 0) + 1 from {{ this }}) as change_id, *
    from changed
{% endif %}
