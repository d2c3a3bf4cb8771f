with
    appearances as (
        select customer_id, day
        from {{ ref("fraudmart", "payer_days") }}
        where {{ in_days() }}
        union all
        select customer_id, day
        from {{ ref("fraudmart", "payee_days") }}
        where {{ in_days() }}
    ),

    known as (select customer_id from {{ earlier_rows("select '' as customer_id") }} as earlier)

select min(day) as day, customer_id
from appearances
where not exists (select 1 from known where known.customer_id = appearances.customer_id)
group by customer_id
