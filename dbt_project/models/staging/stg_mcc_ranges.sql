select cast(mcc_from as int) as mcc_from, cast(mcc_to as int) as mcc_to, upper(trim(mcc_group)) as mcc_group
from {{ ref(var("mcc_groups_seed")) }}
