with
    labels as (select * from {{ ref("fraudmart", "label_history") }} where {{ in_days("known_at", 60) }}),

    -- Which merchants have a row depends on later reports. Read it only where fraud is already known.
    spine as (
        select merchant_id, day
        from {{ ref("fraudmart", "merchant_days") }}
        where {{ in_days() }} and merchant_id in (select merchant_id from labels where outcome = 'fraud')
    ),

    report_days as (
        select
            merchant_id,
            day,
            cast(known_at as date) as known_day,
            cast(replaced_at as date) as replaced_day,
            {{ count_where("outcome = 'fraud'") }} as count_fraud,
            {{ amount_where("outcome = 'fraud'") }} as amount_fraud,
            {{ count_where("outcome = 'genuine'") }} as count_genuine
        from labels
        where merchant_id in (select merchant_id from spine)
        group by all
    ),

    verdicts as (
        select
            spine.merchant_id,
            spine.day as as_of,
            past.day,
            sum(count_fraud) as count_fraud,
            sum(amount_fraud) as amount_fraud,
            sum(count_genuine) as count_genuine
        from spine
        join {{ trailing_days("report_days", "merchant_id", 45) }}
        where known_day < spine.day and replaced_day >= spine.day
        group by all
    ),

    -- A day is clean when one of its sales was reported genuine, or has matured with no report.
    judged_days as (
        select
            spine.merchant_id,
            spine.day as as_of,
            past.day,
            coalesce(count_fraud, 0) as count_fraud,
            amount_fraud,
            count_genuine > 0
            or (
                past.day + {{ var("label_maturity_days") | int }} < spine.day and count_sales > coalesce(count_fraud, 0)
            ) as is_clean
        from spine
        join {{ trailing_days(ref("fraudmart", "merchant_days"), "merchant_id", 45) }}
        left join
            verdicts
            on spine.merchant_id = verdicts.merchant_id
            and spine.day = verdicts.as_of
            and past.day = verdicts.day
    ),

    marked as (
        select *, max(case when is_clean then day end) over (partition by merchant_id, as_of) as last_clean_day
        from judged_days
        where is_clean or count_fraud > 0
    )

select
    merchant_id,
    as_of as day,
    max(last_clean_day) as last_clean_day,
    min(case when day > coalesce(last_clean_day, day - 1) then day end) as first_run_day,
    sum(case when day > coalesce(last_clean_day, day - 1) then count_fraud end) as count_in_run,
    sum(case when day > coalesce(last_clean_day, day - 1) then amount_fraud end) as amount_in_run
from marked
group by merchant_id, as_of
