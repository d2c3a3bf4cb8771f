{{ config(materialized="incremental", incremental_strategy="append", full_refresh=false) }}
-- depends_on: {{ ref("fraudmart", "builds") }}
{% set unread = unread_batches() %}
{% do limit_memory() if is_building() %}

with
    log as ({{ "select * from " ~ this if is_incremental() else no_rows(model.columns) }}),

    -- A row that cannot take effect yet, such as a label whose transaction has not arrived, waits in the year 2700.
    stored as (
        select
            input,
            {{ current_feed() }} as feed,
            batch,
            coalesce(day, date '2700-01-01') as day,
            coalesce(transaction_day, day, date '2700-01-01') as transaction_day,
            count_rows,
            checksum
        from ({{ current_slices(unread) }}) as slices
    ),

    logged as (
        select *
        from (select *, batch as _batch from ({{ logged_slices("log") }}) as slices) as slices
        where
            feed != {{ current_feed() }} or (input = 'transactions' and {{ unread.counted }})
            {% for name in input_names() %} or (input = '{{ name }}' and {{ unread[name] }}) {% endfor %}
    ),

    changed as (
        select
            input,
            feed,
            batch,
            day,
            transaction_day,
            coalesce(stored.count_rows, 0) as count_rows,
            coalesce(stored.checksum, '') as checksum,
            case when coalesce(stored.count_rows, 0) < logged.count_rows then logged.change_id end as shrunk_since
        from stored
        full join logged using (input, feed, batch, day, transaction_day)
        where stored.count_rows is distinct from logged.count_rows or stored.checksum != logged.checksum
    ),

    -- A row that is gone may have mattered earlier than was logged, if its transaction came or moved afterwards.
    reaching_back as (
        select changed.input, changed.feed, min(log.day) as day
        from changed
        join log on log.input = 'transactions' and log.change_id > changed.shrunk_since
        where changed.input in ('decisions', 'labels', 'customers') and changed.batch > 0
        group by changed.input, changed.feed
    ),

    changes as (
        select input, feed, batch, day, transaction_day, count_rows, checksum
        from changed
        union all
        select input, feed, -1, day, day, 0, ''
        from reaching_back
    )

-- The hint makes Spark write one file, so that a change is logged whole or not at all.
select  /*+ repartition(1) */
    (select coalesce(max(change_id), 0) + 1 from log) as change_id, *
from changes
{% if execute and is_trial_run() %} where false {% endif %}
