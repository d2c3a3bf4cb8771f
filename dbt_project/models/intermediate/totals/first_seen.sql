with
    appearances as (
        select customer_id, day
        from {{ ref("fraudmart", "payer_days") }}
        where {{ in_span(party="customer_id") }}
        union all
        select customer_id, day
        from {{ ref("fraudmart", "payee_days") }}
        where {{ in_span(party="customer_id") }}
    )

select customer_id, min(day) as day, cast({{ number_of("customer_id") }} % {{ sample_days() }} as int) as sample_turn
from appearances
{% if has_earlier_rows() %}
    where
        not exists (
            select 1
            from {{ this }} as known
            where known.day < {{ first_day() }} and known.customer_id = appearances.customer_id
        )
{% endif %}
group by customer_id
