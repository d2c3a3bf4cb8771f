{% set transactions, scores = span_of("ledger"), span_of("transaction_scores") %}

with
    outcomes as (
        select transaction_id, outcome
        from {{ ref("fraudmart", "label_history") }}
        where {{ in_span() }} and replaced_at = timestamp '2700-01-01'
    ),

    flagged as (
        select transaction_id
        from {{ transactions }} as t
        where is_blocked or is_blocked_by_incumbent
        union
        select transaction_id
        from {{ scores }} as scores
        where is_blocked_by_model or is_blocked_by_hybrid or is_blocked_by_score
        union
        select transaction_id
        from outcomes
        where outcome != 'genuine'
    )

select
    t.day,
    transaction_id,
    t.kind,
    coalesce(t.channel, 'unknown') as channel,
    t.mcc_group,
    t.amount,
    t.is_payment,
    -- A real block with no report has no known outcome. What passed with none is genuine, until a report comes.
    coalesce(outcomes.outcome, case when t.is_blocked then 'unreachable' else 'genuine' end) as outcome,
    outcomes.outcome is not null as is_reported,
    t.is_blocked_by_incumbent,
    t.is_blocked as is_blocked_by_actual,
    coalesce(scores.is_blocked_by_hybrid, t.is_blocked_by_incumbent) as is_blocked_by_hybrid,
    coalesce(scores.is_blocked_by_model, t.is_blocked_by_incumbent) as is_blocked_by_model,
    coalesce(
        case when scores.decided_by is null then scores.is_blocked_by_model else scores.is_blocked_by_score end,
        t.is_blocked_by_incumbent
    ) as is_blocked_by_score,
    {% for score, version in scorers().items() %}
        scores.{{ score }}, scores.{{ version }}{{ "," if not loop.last }}
    {% endfor %}
from flagged
join {{ transactions }} as t using (transaction_id)
left join outcomes using (transaction_id)
left join
    (select * from {{ scores }} as scores where transaction_id in (select transaction_id from flagged)) as scores
    using (transaction_id)
