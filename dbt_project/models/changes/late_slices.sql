{% set log = ref("fraudmart", "input_changes") %}
{% set latest_change_id = "(select max(change_id) from " ~ log ~ ")" %}

with
    known_days as (
        select day, sum(count_rows) as count_rows
        from ({{ logged_slices(log, latest_change_id ~ " - 1") }}) as slices
        where input = 'transactions' and day < date '2700-01-01'
        group by day
    ),

    -- A slice that is logged twice has changed or lost rows, and nothing says whose they were.
    additions as (
        select max(change_id) as change_id, input, batch, day, transaction_day, max(count_rows) as count_rows
        from {{ log }}
        where
            input in ('transactions', 'decisions', 'labels')
            and batch > 0
            and transaction_day in (select day from known_days)
        group by input, feed, batch, day, transaction_day
        having min(change_id) = {{ latest_change_id }}
    )

select change_id, input, batch, day, transaction_day
from additions
where
    input = 'labels'
    -- More rows than a tenth of a day's concern so many parties that whole days are as quick to rebuild.
    or (select sum(count_rows) from additions where input != 'labels') <= (select avg(count_rows) / 10 from known_days)
