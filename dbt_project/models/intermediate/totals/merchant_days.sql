select {{ daily_totals("merchant") }} merchant_id, day
from {{ ref("fraudmart", "ledger") }}
where {{ in_span(party="merchant_id") }} and merchant_id is not null
group by merchant_id, day
