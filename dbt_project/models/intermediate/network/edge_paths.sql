with
    edges as (select * from {{ ref("fraudmart", "edges") }} where {{ in_span("day", new_edge_days()) }}),

    todays_edges as (select * from edges where {{ in_span() }}),

    ends as (
        select day, customer_id, other_id, case when is_outgoing then 'o' else 'i' end as step
        from {{ both_ends("edges") }} as ends
    ),

    -- Only those who have that many edges in the whole span can be hubs on one of its days.
    busy as (select customer_id from ends group by customer_id having count(*) > {{ hub_new_edges() }}),

    busy_ends as (
        select days.day, customer_id, other_id, step, count(*) over (partition by days.day, customer_id) as count_edges
        from ends
        join busy using (customer_id)
        join
            (select distinct day from todays_edges) as days
            on ends.day < days.day
            and ends.day >= days.day - {{ new_edge_days() }}
    ),

    -- Each step with the days on which a path may take it.
    steps as (
        select day + 1 as first_day, day + {{ new_edge_days() }} as last_day, customer_id, other_id, step
        from ends
        where not exists (select 1 from busy where busy.customer_id = ends.customer_id)
        union all
        select day, day, customer_id, other_id, step
        from busy_ends
        where count_edges <= {{ hub_new_edges() }}
    ),

    one_step as (
        select day, sender_id, receiver_id, other_id as reached_id, step as route
        from todays_edges
        join steps on sender_id = customer_id and day between first_day and last_day
    ),

    two_steps as (
        select day, sender_id, receiver_id, other_id as reached_id, route || step as route
        from one_step
        join steps on reached_id = customer_id and day between first_day and last_day
        where reached_id != receiver_id and other_id != sender_id
    ),

    paths as (
        select day, sender_id, receiver_id, route
        from
            (
                select *
                from one_step
                union all
                select *
                from two_steps
            ) as shorter
        where reached_id = receiver_id
        union all
        select day, sender_id, receiver_id, route || step
        from two_steps
        join steps on reached_id = customer_id and receiver_id = other_id and day between first_day and last_day
    )

select
    day,
    sender_id,
    receiver_id
    {% for name, routes in path_shapes().items() %}
        , {{ count_where("route in ('" ~ routes | join("', '") ~ "')") }} as {{ name }}
    {% endfor %}
from paths
group by day, sender_id, receiver_id
