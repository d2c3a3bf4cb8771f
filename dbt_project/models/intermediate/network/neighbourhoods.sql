{% set edge_columns = "day, amount, is_in_cycle, is_in_scatter_gather, is_in_bipartite, chain_length" %}

with
    edges as (
        select
            day,
            sender_id,
            receiver_id,
            amount,
            count_returns + count_cycles > 0 as is_in_cycle,
            count_relays + count_scatter_gather > 0 as is_in_scatter_gather,
            count_bipartite > 0 as is_in_bipartite,
            case when is_passed_on then 2 + sign(count_relayed_inflows) else 1 end as chain_length
            {% for table in ["edges", "edge_paths", "edge_chains"] %}
                {{ "from" if loop.first else "left join" }}
                (select * from {{ ref("fraudmart", table) }} where {{ in_span("day", new_edge_days()) }}) as {{ table }}
                {{ "using (day, sender_id, receiver_id)" if not loop.first }}
            {% endfor %}
    ),

    -- For one new day, this morning's rows are there already.
    mornings as (
        select as_of
        from {{ ref("fraudmart", "next_day") }}
        where {{ in_span("as_of") }}
        {% if not is_carried_forward() %}
            union all
            select distinct day
            from {{ span_of("customer_mornings") }} as spine
        {% endif %}
    ),

    ends as (
        select as_of, ends.*
        from {{ both_ends("edges", edge_columns) }} as ends
        join mornings on day < as_of and day >= as_of - {{ new_edge_days() }}
    ),

    degrees as (
        select
            as_of,
            customer_id as other_id,
            {{ count_where("not is_outgoing") }} as other_fan_in,
            {{ count_where("is_outgoing") }} as other_fan_out
        from ends
        group by as_of, customer_id
    ),

    frauds as (
        select
            payer_id as sender_id,
            receiver_id,
            cast(known_at as date) as known_day,
            least(cast(replaced_at as date), cast(known_at as date) + 60) as until_day
        from {{ ref("fraudmart", "label_history") }}
        where {{ in_span("known_at", 60) }} and outcome = 'fraud' and receiver_id is not null
    ),

    -- A neighbour's fraud counts only if it was with somebody else, so that nobody's own reports come back to them.
    in_fraud as (
        select as_of, customer_id as other_id, min(other_id) as first_partner_id, max(other_id) as last_partner_id
        from {{ both_ends("frauds", "known_day, until_day") }} as parties
        join mornings on known_day < as_of and as_of <= until_day
        group by as_of, customer_id
    ),

    wanted_ends as (
        select ends.*
        from ends
        {% if not is_carried_forward() %}
            left join
                (
                    select customer_id, day as as_of, day as spine_day from {{ span_of("customer_mornings") }} as spine
                ) as spine using (as_of, customer_id)
            where spine_day is not null or as_of in (select as_of from {{ ref("fraudmart", "next_day") }})
        {% endif %}
    ),

    neighbours as (
        select
            wanted_ends.*,
            other_fan_in,
            other_fan_out,
            (first_partner_id != customer_id or last_partner_id != customer_id)
            and other_fan_in + other_fan_out <= {{ hub_new_edges() }} as was_in_fraud
        from wanted_ends
        join degrees using (as_of, other_id)
        left join in_fraud using (as_of, other_id)
    ),

    summed as (
        select
            customer_id,
            {% for side, party, is_side in [("in", "payers", "not is_outgoing"), ("out", "payees", "is_outgoing")] %}
                {{ count_where(is_side) }} as fan_{{ side }},
                {{ count_where(is_side ~ " and day >= as_of - 3") }} as fan_{{ side }}_3d,
                {{ count_where(is_side ~ " and day = as_of - 1") }} as fan_{{ side }}_1d,
                {{ amount_where(is_side) }} as amount_fan_{{ side }},
                max(case when {{ is_side }} then other_fan_in end) as {{ party }}_fan_in,
                max(case when {{ is_side }} then other_fan_out end) as {{ party }}_fan_out,
                {{ count_where(is_side ~ " and was_in_fraud") }} as count_{{ party }}_in_fraud,
            {% endfor %}
            {% for shape in ["cycle", "scatter_gather", "bipartite"] %}
                {{ count_where("is_in_" ~ shape) }} as count_{{ shape }}_edges,
            {% endfor %}
            cast(max(chain_length) as int) as longest_chain,
            as_of
        from neighbours
        group by customer_id, as_of
    )

select *
from summed
{% if is_carried_forward() %}
    union all
    select *
    from {{ this }}
    where
        as_of = {{ first_day() }}
        and customer_id in (select customer_id from {{ span_of("customer_mornings") }} as spine)
{% endif %}
