select {{ daily_totals("payee", counted="not is_second_leg") }} receiver_id as customer_id, day
from {{ ref("fraudmart", "transfers") }}
where {{ in_span(party="receiver_id") }}
group by receiver_id, day
