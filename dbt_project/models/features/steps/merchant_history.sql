with spine as (select merchant_id, day from {{ ref("fraudmart", "merchant_days") }} where {{ in_days() }})

select
    spine.merchant_id,
    spine.day,
    sum(case when past.day >= spine.day - 7 then past.count_sales end) as count_7d,
    sum(past.count_sales) as count_30d,
    {{ ratio("sum(past.amount_sales)", "sum(past.count_sales)") }} as amount_usual
from spine
join {{ trailing_days(ref("fraudmart", "merchant_days"), "merchant_id", 30) }}
group by spine.merchant_id, spine.day
