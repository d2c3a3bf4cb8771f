{% set roles = {"payer": "customer_id", "payee": "payee_id", "merchant": "merchant_id"} %}

with
    -- A fraud's time and its ratio, in tenths, share one number, so that `max` finds the latest fraud's ratio.
    recent as (
        select
            *,
            {{ micros("known_at") }} * 1000
            + least(greatest(cast(floor(10 * times_usual + 0.000001) as int), 0), 999) as latest
        from {{ ref("fraudmart", "label_history") }} as labels
        left join {{ ref("fraudmart", "fraud_ratios") }} as ratios using (transaction_id, known_at)
        where {{ in_days("known_at", 30) }}
    ),

    reports as (
        {% for role, column in roles.items() %}
            select '{{ role }}' as role, {{ column }} as entity_id, outcome, amount, latest, known_at, replaced_at
            from recent
            where
                {{ column }} is not null and (outcome = 'fraud' {{ "or is_challenged" if role == "payee" }})
                {{ "union all" if not loop.last }}
        {% endfor %}
    ),

    -- A report counts from when it is known until it is 30 days old or replaced. Transactions are slotted in between.
    timeline as (
        select role, entity_id, known_at as moment, null as transaction_id, 1 as step, outcome, amount, latest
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
            max(case when outcome = 'fraud' and step = 1 then moment end) over so_far as last_fraud_at,
            max(case when outcome = 'fraud' then latest end) over so_far % 1000 as last_ratio_tenths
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
    max(case when role = 'merchant' then nullif(last_ratio_tenths, 0) / 10 end) as merchant_last_fraud_ratio,
    max(count_genuine) as payee_count_genuine
from running
where transaction_id is not null and (count_fraud > 0 or count_genuine > 0)
group by transaction_id
