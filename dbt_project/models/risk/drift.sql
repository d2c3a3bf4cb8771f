with
    observed as (
        select model_version, {{ first_of("week") }} as week, feature, bin, sum(count_rows) as count_rows
        from {{ ref("fraudmart", "observed_bins") }}
        group by all
    ),

    weeks as (select model_version, week, feature, sum(count_rows) as count_sampled from observed group by all),

    -- An empty bin would make the index infinite, so no share counts as less than one in a thousand.
    shares as (
        select
            model_version,
            week,
            feature,
            count_sampled,
            greatest(training.share, 0.001) as expected,
            greatest({{ ratio("coalesce(count_rows, 0)", "count_sampled") }}, 0.001) as seen
        from weeks
        join {{ ref("fraudmart", "training_bins") }} as training using (model_version, feature)
        left join observed using (model_version, week, feature, bin)
    ),

    indexes as (
        select
            model_version,
            week,
            feature,
            cast(count_sampled as bigint) as count_sampled,
            {{ steady_sum("(seen - expected) * ln(seen / expected)") }} as psi
        from shares
        group by all
    )

-- Chance alone gives an index of about 10 / count_sampled.
select
    *,
    case
        when count_sampled < 200
        then 'too_few_rows'
        when psi >= 0.25
        then 'shifted'
        when psi >= 0.1
        then 'watch'
        else 'stable'
    end as level
from indexes
