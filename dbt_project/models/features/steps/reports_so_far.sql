{% set roles = {"payer": "customer_id", "payee": "payee_id", "merchant": "merchant_id"} %}

with
    recent as (select * from {{ ref("fraudmart", "label_history") }} where {{ in_days("known_at", 30) }}),

    reports as (
        {% for role, column in roles.items() %}
            select '{{ role }}' as role, {{ column }} as entity_id, outcome, amount, occurred_at, known_at, replaced_at
            from recent
            where
                {{ column }} is not null and (outcome = 'fraud' {{ "or is_challenged" if role == "payee" }})
                {{ "union all" if not loop.last }}
        {% endfor %}
    ),

    -- A report counts from when it is known until it is 30 days old or replaced. Transactions are slotted in between.
    timeline as (
        select role, entity_id, known_at as moment, null as transaction_id, 1 as step, outcome, amount, occurred_at
        from reports
        union all
        select role, entity_id, least(replaced_at, known_at + interval 30 day), null, -1, outcome, amount, null
        from reports
        {% for role, column in roles.items() %}
            union all
            select '{{ role }}', {{ column }}, occurred_at, transaction_id, 0, null, null, null
            from {{ ref("fraudmart", "ledger") }}
            where {{ in_days() }} and {{ column }} in (select entity_id from reports where role = '{{ role }}')
        {% endfor %}
    ),

    running as (
        select
            role,
            transaction_id,
            sum(case when outcome = 'fraud' then step end) over so_far as count_fraud,
            sum(case when outcome = 'genuine' then step end) over so_far as count_genuine,
            sum(case when outcome = 'fraud' then step * amount end) over so_far as amount_fraud,
            max(case when outcome = 'fraud' and step = 1 then moment end) over so_far as last_fraud_at
        from timeline
        -- At the same moment the transaction comes first, so it does not see the report.
        window
            so_far as (
                partition by role, entity_id order by moment, abs(step) rows between unbounded preceding and current row
            )
    )

select
    transaction_id,
    {% for role in roles %}
        {% for name in ["count_fraud", "amount_fraud", "last_fraud_at"] %}
            max(case when role = '{{ role }}' and count_fraud > 0 then {{ name }} end) as {{ role }}_{{ name }},
        {% endfor %}
    {% endfor %}
    max(count_genuine) as payee_count_genuine
from running
where transaction_id is not null and (count_fraud > 0 or count_genuine > 0)
group by transaction_id
