{% set slices, transactions = ref("fraudmart", "late_slices"), ref("fraudmart", "stg_transactions") %}
{% set columns = "transaction_id, day, customer_id, payee_id, merchant_id" %}
{% set late = late_batches(slices) %}

with
    arrived as (select {{ columns }} from {{ transactions }} where _batch in {{ late.transactions }}),

    -- Most late decisions came with their transactions, and then no earlier batch needs to be searched.
    decided_later as (
        select transaction_id
        from {{ ref("fraudmart", "stg_decisions") }}
        where _batch in {{ late.decisions }}
        except
        select transaction_id
        from arrived
    ),

    late_rows as (
        select *
        from arrived
        union all
        select {{ columns }}
        from {{ transactions }}
        where day >= {{ late.first_day }} and transaction_id in (select transaction_id from decided_later)
    ),

    parties as (
        {% for column in ["customer_id", "payee_id", "merchant_id"] %}
            select {{ column }} as party_id, day from late_rows {{ "union all" if not loop.last }}
        {% endfor %}
    )

select distinct change_id, party_id
from parties
join (select distinct change_id, day from {{ slices }}) as days using (day)
where party_id is not null
