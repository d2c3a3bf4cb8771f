select day, merchant_id, cast(count(*) as int) as count_sales, sum(amount) as amount_sales
from {{ ref("fraudmart", "ledger") }}
where {{ in_days() }} and merchant_id is not null
group by day, merchant_id
