select
    day,
    payee_id as customer_id,
    cast(count(*) as int) as count_in,
    {{ count_where("is_first_of_pair") }} as count_new_payers,
    {{ count_where("is_blocked_by_incumbent") }} as count_blocked_in,
    {{ amount_where("true") }} as amount_attempted_in,
    {{ amount_where("is_spent") }} as amount_in,
    {{ amount_where("days_since_pair is null") }} as amount_from_new_payers,
    max(amount) as amount_largest_in
from {{ ref("fraudmart", "ledger") }}
where {{ in_days() }} and payee_id is not null
group by day, payee_id
