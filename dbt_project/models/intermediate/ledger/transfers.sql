{# Money that was sent on a Thursday before a long weekend is credited by the Tuesday. #}
{% set clearing_days = 5 %}

with
    legs as (
        select
            *,
            kind = 'transfer_in' as is_incoming,
            is_spent or (kind = 'transfer_in' and not is_declined and not is_blocked_by_incumbent) as has_arrived,
            -- In the transfer's own currency, since the rate may change between its two legs.
            cast(abs(amount) / coalesce(rate, 1) as decimal(18, 2)) as amount_sent
        from {{ ref("fraudmart", "ledger") }}
        where {{ in_span("day", clearing_days, party="receiver_id") }} and receiver_id is not null
    ),

    -- Only equal amounts between the same two parties can be the legs of one transfer.
    candidates as (
        select transaction_id, pair_code, amount_sent, day, occurred_at, is_incoming
        from legs
        where has_arrived and pair_code in (select pair_code from legs where is_incoming)
    ),

    days as (
        select
            pair_code,
            amount_sent,
            day,
            {{ count_where("not is_incoming") }} as count_out,
            {{ count_where("is_incoming") }} as count_in
        from candidates
        group by pair_code, amount_sent, day
    ),

    earlier_days as (
        select
            today.pair_code,
            today.amount_sent,
            today.day,
            past.count_out,
            past.count_in,
            -- An incoming leg before the first outgoing one belongs to an older transfer, unless it is yesterday's.
            past.day = today.day - 1
            or sum(past.count_out) over (partition by today.pair_code, today.amount_sent, today.day order by past.day)
            > 0 as is_open
        from days as today
        join days as past on today.pair_code = past.pair_code and today.amount_sent = past.amount_sent
        where past.day between today.day - {{ clearing_days }} and today.day - 1
    ),

    -- Above zero, outgoing legs are waiting for their other leg as the day begins. Below zero, incoming ones are.
    mornings as (
        select pair_code, amount_sent, day, sum(count_out - count_in) as balance
        from earlier_days
        where is_open
        group by pair_code, amount_sent, day
    ),

    balances as (
        select
            transaction_id,
            coalesce(balance, 0) + sum(case when is_incoming then -1 else 1 end) over (
                partition by pair_code, amount_sent, day order by occurred_at, is_incoming, transaction_id
            ) as balance_after_leg
        from candidates
        left join mornings using (pair_code, amount_sent, day)
    )

select
    day,
    transaction_id,
    occurred_at,
    case when is_incoming then payee_id else customer_id end as sender_id,
    receiver_id,
    abs(amount) as amount,
    has_arrived,
    is_blocked_by_incumbent,
    days_since_pair,
    is_first_of_pair,
    coalesce(case when is_incoming then balance_after_leg >= 0 else balance_after_leg <= 0 end, false) as is_second_leg
from legs
left join balances using (transaction_id)
where {{ in_span() }}
