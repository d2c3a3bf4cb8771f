with
    -- The empty id stands for a payee of whom nothing is known.
    everyone as (
        select customer_id
        from {{ ref("fraudmart", "first_seen") }}
        union
        select customer_id
        from {{ ref("fraudmart", "stg_customers") }}
        union
        select ''
    )

select customer_id, day as as_of
from {{ ref("fraudmart", "payee_days") }}
where {{ in_days() }}

union all
select customer_id, as_of
from everyone
cross join {{ ref("fraudmart", "tomorrow") }} as tomorrow
