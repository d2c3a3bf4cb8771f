select
    max(day) as last_day,
    max(day) + 1 as as_of,
    min(day) as first_day,
    max(case when is_labelled then day end) as last_labelled_day,
    (select max(day) from {{ ref("fraudmart", "scored_days") }}) as last_scored_day,
    {{ var("label_maturity_days") | int }} as label_maturity_days,
    {{ var("publish_days") | int }} as publish_days
from {{ ref("fraudmart", "calendar") }}
