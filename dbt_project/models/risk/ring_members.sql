with
    members as (select * from {{ latest_ring_members() }} as members),

    joined as (
        select ring_id, customer_id, min(day) as found_day
        from {{ ref("fraudmart", "ml_ring_members") }}
        group by ring_id, customer_id
    )

select
    ring_id,
    customer_id,
    role,
    coalesce(status, 'unknown') as status,
    evidence,
    day + 1 as as_of,
    found_day,
    first_active_day,
    last_active_day,
    amount_in,
    amount_out,
    amount_from_members,
    amount_to_members
from members
join joined using (ring_id, customer_id)
left join {{ ref("fraudmart", "ring_money") }} as money using (customer_id, day)
left join (select customer_id, status from {{ ref("fraudmart", "customer_standing") }}) as standing using (customer_id)
