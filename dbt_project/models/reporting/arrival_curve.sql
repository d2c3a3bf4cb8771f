with
    -- Blocks are settled by a call within hours. It is fraud that passed which sets the wait.
    frauds as (
        select
            min(day) as day,
            {{ days_between("min(day)", "cast(min(case when outcome = 'fraud' then known_at end) as date)") }}
            as days_since_transaction
        from {{ ref("fraudmart", "label_history") }}
        where
            not is_blocked
            and source = 'feed'
            and transaction_id
            in (select transaction_id from {{ ref("fraudmart", "flagged_transactions") }} where outcome = 'fraud')
        group by transaction_id
        -- An undated label's delay is an assumption, not a measurement.
        having bool_and(is_dated or outcome != 'fraud') and bool_or(outcome = 'fraud')
    ),

    calendar as (select * from {{ ref("fraudmart", "calendar") }} where is_covered),

    reports as (
        select days_since_transaction, count(*) as count_reports
        from frauds
        join calendar using (day)
        where day + cast(days_since_transaction as int) <= last_day
        group by days_since_transaction
    ),

    -- Each delay is measured against the transactions old enough to show it, or young days would hide late reports.
    rates as (
        select days_since_transaction, count_reports, {{ ratio("count_reports", "sum(count_transactions)") }} as rate
        from reports
        join calendar on day + cast(days_since_transaction as int) <= last_day
        group by days_since_transaction, count_reports
    )

select
    days_since_transaction,
    count_reports,
    100 * (
        {{ steady_sum("rate", "over (order by days_since_transaction)") }} / {{ steady_sum("rate", "over ()") }}
    ) as reported_by_then_pct
from rates
