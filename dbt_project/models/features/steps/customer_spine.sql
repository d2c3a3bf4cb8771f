with
    frontier as (select max(day) + 1 as as_of from {{ ref("fraudmart", "daily_volumes") }}),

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
cross join (select * from frontier where {{ in_days("as_of") }}) as due
