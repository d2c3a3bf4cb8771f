with
    pairs as (
        select customer_id, coalesce(payee_id, merchant_id) as counterparty_id, day, min(occurred_at) as first_at
        from {{ ref("fraudmart", "priced_transactions") }}
        where coalesce(payee_id, merchant_id) is not null
        group by all
    ),

    earlier as (
        select pairs.customer_id, pairs.counterparty_id, max(past.day) as day
        from {{ ref("fraudmart", "stg_transactions") }} as past
        join
            (select distinct customer_id, counterparty_id from pairs) as pairs
            on past.customer_id = pairs.customer_id
            and coalesce(past.payee_id, past.merchant_id) = pairs.counterparty_id
        where past.occurred_at >= {{ first_day() }} - 60 and past.occurred_at < {{ first_day() }}
        group by all
    ),

    gaps as (
        select
            *,
            {{ days_between("lag(day) over (partition by customer_id, counterparty_id order by day)", "day") }}
            as gap_days
        from
            (
                select *
                from pairs
                union all
                select *, null
                from earlier
            ) as together
    )

select customer_id, counterparty_id, day, first_at, case when gap_days <= 60 then gap_days end as days_since_pair
from gaps
where first_at is not null
