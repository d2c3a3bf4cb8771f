with
    spine as (
        select pair_code, day, min(occurred_at) as first_at
        from {{ ref("fraudmart", "priced_transactions") }}
        where pair_code is not null
        group by pair_code, day
    ),

    dealings as (
        select pair_code, day
        from {{ earlier_rows("select cast(0 as bigint) as pair_code, current_date as day") }} as earlier
        union all
        select pair_code, day
        from spine
    )

select spine.pair_code, spine.day, first_at, {{ days_between("max(past.day)", "spine.day") }} as days_since_pair
from spine
left join {{ trailing_days("dealings", "pair_code", 60) }}
group by spine.pair_code, spine.day, first_at
