with
    flows as (
        select day, sender_id, receiver_id, sum(amount) as amount, bool_or(is_first_of_pair) as is_new
        from {{ ref("fraudmart", "transfers") }}
        where
            {{ in_span("day", 2) }}
            and ({{ is_wanted("sender_id") }} or {{ is_wanted("receiver_id") }})
            and has_arrived
            and not is_second_leg
            and sender_id != receiver_id
        group by day, sender_id, receiver_id
    ),

    lately as (
        select receiver_id as sender_id, day + n as day, sum(amount) as amount_received
        from flows
        cross join {{ numbers(2) }} as days_later
        where {{ in_span("day + n") }}
        group by 1, 2
    )

select
    day,
    sender_id,
    receiver_id,
    cast(amount as decimal(18, 4)) as amount,
    is_new,
    coalesce(amount > 0 and amount * 4 >= amount_received and amount <= amount_received, false) as is_passed_on
from flows
left join lately using (day, sender_id)
where {{ in_span() }}
