select customer_id, day as as_of, needs_all_features, is_paid, is_sampled
from {{ ref("fraudmart", "customer_mornings") }}

union all
select customer_id, as_of, true, false, false
from {{ ref("fraudmart", "next_day_customers") }}
