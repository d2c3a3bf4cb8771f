with
    unseen as (
        {% for input in ["customers", "customer_labels", "links"] %}
            select customer_id
            from {{ ref("fraudmart", "stg_" ~ input) }} as known
            where
                not exists (
                    select 1
                    from {{ ref("fraudmart", "first_seen") }} as seen
                    where seen.customer_id = known.customer_id
                )
            union
        {% endfor %}
        -- The empty id stands for a payee of whom nothing is known.
        select ''
    )

select customer_id, as_of
from
    (
        select customer_id
        from {{ ref("fraudmart", "first_seen") }}
        union all
        select customer_id
        from unseen
    ) as everyone
cross join {{ ref("fraudmart", "next_day") }} as next_day
