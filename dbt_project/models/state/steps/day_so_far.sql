with
    transactions as (select * from {{ ref("fraudmart", "priced_transactions") }}),

    moves as (
        select
            transaction_id,
            true as is_payer,
            customer_id as party_id,
            day,
            {{ micros("occurred_at") }} as moment,
            case when is_spent then amount end as amount_out,
            case when kind = 'cash_deposit' and not is_declined then amount end as amount_in,
            kind in ('balance_inquiry', 'service') as is_check,
            is_blocked_by_incumbent or is_declined as is_stopped
        from transactions

        union all
        select
            transaction_id,
            false,
            payee_id,
            day,
            {{ micros("occurred_at") }},
            null,
            case when is_spent then amount end,
            false,
            is_blocked_by_incumbent
        from transactions
        where payee_id is not null
    )

select
    transaction_id,
    is_payer,
    count(case when is_payer then 1 end) over today as count_out,
    count(case when is_payer then 1 end) over last_hour as count_out_hour,
    count(case when not is_payer then 1 end) over today as count_in,
    count(case when is_check then 1 end) over today as count_checks,
    count(case when is_stopped then 1 end) over today as count_stopped,
    coalesce(sum(amount_out) over today, 0) as amount_out,
    coalesce(sum(amount_in) over today, 0) as amount_in,
    max(amount_out) over today as amount_largest,
    cast(moment - max(case when is_payer then moment end) over today as double) / 3600000000 as hours_since_out,
    cast(moment - max(case when amount_in > 0 then moment end) over today as double) / 3600000000 as hours_since_in
from moves
-- The one rule for ties: transactions at the same moment do not see each other.
window
    today as (partition by party_id, day order by moment range between unbounded preceding and 1 preceding),
    last_hour as (partition by party_id, day order by moment range between 3600000000 preceding and 1 preceding)
