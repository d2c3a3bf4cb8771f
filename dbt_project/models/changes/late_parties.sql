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
        where
            occurred_at >= {{ late.first_decision_day }}
            and transaction_id in (select transaction_id from decided_later)
    ),

    parties as (
        {% for column in ["customer_id", "payee_id", "merchant_id", "transaction_id"] %}
            select {{ column }} as party_id, {{ column == "transaction_id" }} as is_transaction, day
            from late_rows {{ "union all" if not loop.last }}
        {% endfor %}
    )

select change_id, party_id, is_transaction
from parties
join (select distinct change_id, day from {{ slices }} where input != 'labels') as days using (day)
where party_id is not null
union
select change_id, transaction_id, true
from {{ ref("fraudmart", "stg_labels") }}
cross join (select distinct change_id from {{ slices }} where input = 'labels') as latest
where _batch in {{ late.labels }}
