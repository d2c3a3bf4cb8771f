select
    day,
    kind,
    coalesce(channel, 'unknown') as channel,
    mcc_group,
    count(*) as count_transactions,
    count(case when is_payment then 1 end) as count_payments,
    coalesce(sum(case when is_payment then amount end), 0) as amount_payments,
    count(case when has_baseline then 1 end) as count_baselines
from {{ ref("fraudmart", "ledger") }}
where {{ in_days() }}
group by all
