with
    -- An undated flag may have been raised by the very fraud it would help to find, so it counts from its loading.
    dated as (
        select transaction_id, customer_id, name, value, coalesce(known_at, _loaded_now) as known_at, _batch, _row
        from ({{ input_table("signals") }}) as source
    )

select
    transaction_id,
    customer_id,
    name,
    value,
    known_at,
    {{ replaced_at("name, transaction_id, customer_id", "known_at") }} as replaced_at,
    _batch
from dated
where known_at is not null
