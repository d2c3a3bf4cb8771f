{% set is_small = "abs(amount) <= " ~ var("small_cash_amount") | float %}

with
    -- The columns that the payer's measures may use, beside those of the ledger.
    operations as (
        select
            ledger.*,
            {{ is_small }} as is_small,
            kind in ('balance_inquiry', 'service') or (kind like 'cash%' and {{ is_small }}) as is_test,
            hour(occurred_at) < 6 as is_night,
            is_spent and kind in ('transfer', 'cash_withdrawal') as is_outflow,
            just_paid.transaction_id is not null as is_soon_after_inflow,
            -- A decimal, so that its sums do not depend on the order of the rows.
            cast(ln(1 + abs(cast(amount as double))) as decimal(9, 4)) as log_amount
        from {{ span_of("ledger", party="customer_id") }} as ledger
        left join
            (
                select transaction_id
                from {{ span_of("day_so_far", party="party_id") }} as so_far
                where is_payer and hours_since_in <= 3
            ) as just_paid
            on ledger.transaction_id = just_paid.transaction_id
        where kind != 'transfer_in'
    ),

    totals as (select {{ daily_totals("payer") }} customer_id, day from operations group by customer_id, day)

select *
from totals
order by {{ compact_order("payer") }}, amount_spent
