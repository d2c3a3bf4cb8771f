select account_id, customer_id, {{ details_known_at("opened_at") }} as known_at, _batch
from ({{ input_table("accounts") }}) as source
