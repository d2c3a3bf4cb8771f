with
    dealings as (
        select *, min(occurred_at) over (partition by day, sender_id, receiver_id) as first_at
        from {{ ref("fraudmart", "transfers") }}
        where {{ in_span(party="receiver_id") }} and is_first_of_pair and not is_second_leg and sender_id != receiver_id
    )

select day, sender_id, receiver_id, occurred_at, max(amount) as amount, bool_or(has_arrived) as has_arrived
from dealings
where occurred_at = first_at
group by day, sender_id, receiver_id, occurred_at
