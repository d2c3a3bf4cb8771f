with
    moves as (
        select
            transaction_id,
            customer_id as party_id,
            day,
            {{ micros("occurred_at") }} as moment,
            true as is_payer,
            false as is_inflow,
            case when is_spent then amount end as amount_out,
            case when kind = 'cash_deposit' and not is_declined then abs(amount) end as amount_in,
            kind in ('balance_inquiry', 'service') as is_check,
            is_blocked_by_incumbent or is_declined as is_stopped
        from {{ ref("fraudmart", "ledger") }}
        where {{ in_span(party="customer_id") }} and kind != 'transfer_in'

        union all
        select
            transaction_id,
            receiver_id,
            day,
            {{ micros("occurred_at") }},
            false,
            not is_second_leg,
            null,
            case when has_arrived and not is_second_leg then amount end,
            false,
            is_blocked_by_incumbent
        from {{ ref("fraudmart", "transfers") }}
        where {{ in_span(party="receiver_id") }}
    ),

    running as (
        select
            day,
            transaction_id,
            party_id,
            is_payer,
            count(case when is_payer then 1 end) over today as count_out,
            count(case when is_payer then 1 end) over last_hour as count_out_hour,
            count(case when is_inflow then 1 end) over today as count_in,
            count(case when is_check then 1 end) over today as count_checks,
            count(case when is_stopped then 1 end) over today as count_stopped,
            coalesce(sum(amount_out) over today, 0) as amount_out,
            coalesce(sum(amount_in) over today, 0) as amount_in,
            max(amount_out) over today as amount_largest,
            cast(moment - max(case when is_payer then moment end) over today as double) / 3600000000 as hours_since_out,
            cast(moment - max(case when amount_in > 0 then moment end) over today as double)
            / 3600000000 as hours_since_in
        from moves
        -- The one rule for ties: transactions at the same moment do not see each other.
        window
            today as (partition by party_id, day order by moment range between unbounded preceding and 1 preceding),
            last_hour as (partition by party_id, day order by moment range between 3600000000 preceding and 1 preceding)
    )

select
    day,
    transaction_id,
    party_id,
    is_payer,
    {% for name in [
        "count_out", "count_out_hour", "count_in", "count_checks", "count_stopped", "amount_out", "amount_in",
        "amount_largest", "hours_since_out", "hours_since_in",
    ] %}
        cast({{ name }} as float) as {{ name }}{{ "," if not loop.last }}
    {% endfor %}
from running
where count_out + count_in > 0
