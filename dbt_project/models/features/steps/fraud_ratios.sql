with
    spine as (
        select distinct transaction_id, customer_id, amount, known_at, cast(known_at as date) as known_day
        from {{ ref("fraudmart", "label_history") }}
        where {{ in_days("known_at", 14) }} and outcome = 'fraud' and merchant_id is not null
    ),

    -- The two weeks before the report are left out, since a stolen card's spending would pass for the usual.
    past as (select * from {{ ref("fraudmart", "payer_days") }} where {{ in_days("day", 58) }})

select transaction_id, known_at, {{ ratio("amount", ratio("sum(amount_spent)", "sum(count_spent)")) }} as times_usual
from spine
join past on spine.customer_id = past.customer_id and past.day between known_day - 44 and known_day - 15
group by transaction_id, known_at, amount
