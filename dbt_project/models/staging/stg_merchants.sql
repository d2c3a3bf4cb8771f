with
    dated as (
        select merchant_id, name, category, mcc, {{ details_known_at("known_at") }} as known_at, _batch, _row
        from ({{ input_table("merchants") }}) as source
    )

select merchant_id, name, category, mcc, known_at, {{ replaced_at("merchant_id", "known_at") }} as replaced_at, _batch
from dated
