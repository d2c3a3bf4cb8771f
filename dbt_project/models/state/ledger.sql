-- depends_on: {{ ref("fraudmart", "input_changes") }}
with
    transactions as (select * from {{ ref("fraudmart", "priced_transactions") }}),

    pairs as (select * from {{ ref("fraudmart", "pair_gaps") }}),

    payer as (select * from {{ ref("fraudmart", "day_so_far") }} where is_payer),

    payee as (select * from {{ ref("fraudmart", "day_so_far") }} where not is_payer)

select
    t.*,
    pairs.days_since_pair,
    coalesce(pairs.days_since_pair is null and t.occurred_at = pairs.first_at, false) as is_first_of_pair,
    {% for name in ["count_out", "count_out_hour", "count_checks", "count_stopped", "amount_out", "amount_in", "amount_largest", "hours_since_out", "hours_since_in"] %}
        cast(payer.{{ name }} as float) as payer_{{ name }},
    {% endfor %}
    {% for name in ["count_in", "count_checks", "count_stopped", "amount_out", "amount_in", "hours_since_out"] %}
        cast(payee.{{ name }} as float) as payee_{{ name }}{{ "," if not loop.last }}
    {% endfor %}
from transactions as t
join payer on t.transaction_id = payer.transaction_id
left join payee on t.transaction_id = payee.transaction_id
left join pairs on t.pair_code = pairs.pair_code and t.day = pairs.day
