with
    members as (select * from {{ latest_ring_members() }} as members),

    moves as (
        select
            own.customer_id,
            moves.day,
            moves.amount,
            moves.kind,
            moves.is_incoming,
            other.customer_id is not null as is_within
        from members as own
        join
            {{ ref("fraudmart", "party_transactions") }} as moves
            on own.customer_id = moves.customer_id
            and moves.day > own.day - {{ var("ring_days") | int }}
            and moves.day <= own.day
        left join members as other on other.customer_id = counterparty_id and other.ring_id = own.ring_id
        where decision = 'passed' and kind in ('transfer', 'cash_withdrawal')
    ),

    money as (
        select
            customer_id,
            {{ amount_where("kind = 'transfer' and is_incoming and not is_within") }} as amount_in,
            {{ amount_where("not is_incoming and not is_within") }} as amount_out,
            {{ amount_where("is_incoming and is_within") }} as amount_from_members,
            {{ amount_where("not is_incoming and is_within") }} as amount_to_members,
            min(day) as first_active_day,
            max(day) as last_active_day
        from moves
        group by customer_id
    )

select
    customer_id,
    day,
    first_active_day,
    last_active_day
    {% for name in ["amount_in", "amount_out", "amount_from_members", "amount_to_members"] %}
        , coalesce({{ name }}, 0) as {{ name }}
    {% endfor %}
from members
left join money using (customer_id)
