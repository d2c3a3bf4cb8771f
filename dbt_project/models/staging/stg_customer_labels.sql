with
    source as ({{ input_table("customer_labels") }}),

    -- Nobody knows when the undated findings of the first load were made, so no feature may use them.
    dated as (
        select
            *,
            coalesce(
                {{ stated_time("reported_at") }}, case when _batch > min(_batch) over () then _loaded_now end
            ) as known_at
        from source
    )

select
    customer_id,
    is_drop,
    known_at,
    {{ replaced_at("customer_id", "coalesce(known_at, timestamp '1900-01-01')") }} as replaced_at,
    _batch
from dated
