with
    dated as (
        select currency, rate, coalesce(valid_from, timestamp '1900-01-01') as known_at, _batch
        from ({{ input_table("rates") }}) as source
    )

select currency, rate, known_at, {{ replaced_at("currency", "known_at", "_batch") }} as replaced_at, _batch
from dated
