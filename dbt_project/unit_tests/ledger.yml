version: 2

unit_tests:
  - name: a_transaction_takes_the_rate_merchant_and_mcc_group_of_its_moment
    model: ledger
    overrides: {vars: {base_currency: EUR}}
    given:
      - {input: 'ref("fraudmart", "late_parties")', rows: []}
      - input: ref("fraudmart", "stg_transactions")
        format: csv
        rows: |
          transaction_id,occurred_at,kind,amount,currency,merchant_id,mcc,is_declined
          old_rate,2025-01-01 11:59:59,purchase,10,USD,shop,,false
          new_rate,2025-01-01 12:00:00,purchase,10,USD,shop,,false
          own_mcc,2025-01-01 13:00:00,purchase,10,EUR,shop,6011,true
          blocked,2025-01-01 13:00:00,transfer,10,,,,false
          ours,2025-01-01 13:00:00,cash_withdrawal,10,,,,false
      - input: ref("fraudmart", "stg_decisions")
        rows:
          - {transaction_id: blocked, decision: blocked, incumbent_decision: blocked}
          - {transaction_id: ours, decision: blocked, incumbent_decision: passed}
      - input: ref("fraudmart", "stg_rates")
        format: csv
        rows: |
          currency,rate,known_at,replaced_at
          USD,2,1900-01-01,2025-01-01 12:00:00
          USD,3,2025-01-01 12:00:00,2700-01-01
          EUR,9,1900-01-01,2700-01-01
      - input: ref("fraudmart", "stg_merchants")
        format: csv
        rows: |
          merchant_id,mcc,known_at,replaced_at
          shop,7000,1900-01-01,2025-01-01 12:00:00
          shop,7995,2025-01-01 12:00:00,2700-01-01
      - input: ref("fraudmart", "mcc_codes")
        rows: [{code: 6011, mcc_group: C}, {code: 7000, mcc_group: O}, {code: 7995, mcc_group: U}]
    expect:
      format: csv
      rows: |
        transaction_id,amount,mcc_group,is_payment,is_spent,is_blocked
        old_rate,20,O,true,true,false
        new_rate,30,U,true,true,false
        own_mcc,10,C,false,false,false
        blocked,10,Z,true,false,true
        ours,10,C,true,true,true

  - name: a_pair_is_new_at_its_first_moment_and_forgotten_after_sixty_days
    model: ledger
    given:
      - {input: 'ref("fraudmart", "late_parties")', rows: []}
      - input: ref("fraudmart", "stg_transactions")
        format: csv
        rows: |
          transaction_id,day,occurred_at,kind,customer_id,payee_id
          first,2025-01-01,2025-01-01 08:00:00,transfer,ann,bob
          second,2025-01-01,2025-01-01 09:00:00,transfer,ann,bob
          incoming,2025-03-02,2025-03-02 08:00:00,transfer_in,bob,ann
          forgotten,2025-05-02,2025-05-02 08:00:00,transfer,ann,bob
          nobody,2025-05-02,2025-05-02 08:00:00,transfer,ann,
      - {input: 'ref("fraudmart", "stg_decisions")', rows: []}
      - {input: 'ref("fraudmart", "stg_rates")', rows: []}
      - {input: 'ref("fraudmart", "stg_merchants")', rows: []}
      - {input: 'ref("fraudmart", "mcc_codes")', rows: []}
    expect:
      format: csv
      rows: |
        transaction_id,days_since_pair,is_first_of_pair
        first,,true
        second,,false
        incoming,60,false
        forgotten,,true
        nobody,,false

  - name: the_later_leg_of_a_transfer_adds_no_money
    model: transfers
    given:
      - input: ref("fraudmart", "ledger")
        format: sql
        rows: |
          select *, cast(occurred_at as date) as day, case when amount < 0 then 'transfer_in' else 'transfer' end as kind,
            amount > 0 and not is_blocked_by_incumbent as is_spent, false as is_declined, cast(null as double) as rate,
            'bob' as receiver_id, 'ann' as customer_id, 'ann' as payee_id, 0 as days_since_pair, false as is_first_of_pair
          from (values
            ('tie_out', timestamp '2025-01-01 00:00:00', 1, 70, false),
            ('tie_in', timestamp '2025-01-01 00:00:00', 1, -70, false),
            ('one_more_in', timestamp '2025-01-01 09:00:00', 1, -70, false),
            ('other_amount', timestamp '2025-01-01 09:00:00', 1, -71, false),
            ('credited_first', timestamp '2025-01-01 23:00:00', 2, -5, false),
            ('debited_next_day', timestamp '2025-01-02 01:00:00', 2, 5, false),
            ('friday', timestamp '2025-01-03 15:00:00', 3, 9, false),
            ('monday', timestamp '2025-01-06 08:00:00', 3, -9, false),
            ('next_friday', timestamp '2025-01-10 15:00:00', 3, 9, false),
            ('too_late', timestamp '2025-01-16 08:00:00', 3, -9, false),
            ('blocked', timestamp '2025-01-01 08:00:00', 4, 3, true),
            ('sent_otherwise', timestamp '2025-01-01 09:00:00', 4, -3, false)
          ) as t(transaction_id, occurred_at, pair_code, amount, is_blocked_by_incumbent)
    expect:
      format: csv
      rows: |
        transaction_id,amount,is_second_leg
        tie_out,70,false
        tie_in,70,true
        one_more_in,70,false
        other_amount,71,false
        credited_first,5,false
        debited_next_day,5,true
        friday,9,false
        monday,9,true
        next_friday,9,false
        too_late,9,false
        blocked,3,false
        sent_otherwise,3,false

  - name: the_day_so_far_leaves_out_ties_blocked_money_second_legs_and_yesterday
    model: day_so_far
    given:
      - input: ref("fraudmart", "ledger")
        format: csv
        rows: |
          transaction_id,day,occurred_at,customer_id,kind,amount,is_spent,is_blocked_by_incumbent,is_declined
          eve,2025-01-01,2025-01-01 23:30:00,ann,purchase,1,true,false,false
          gift_in,2025-01-02,2025-01-02 08:00:00,ann,transfer_in,-100,false,false,false
          tie_a,2025-01-02,2025-01-02 09:00:00,ann,purchase,10,true,false,false
          tie_b,2025-01-02,2025-01-02 09:00:00,ann,purchase,20,true,false,false
          blocked,2025-01-02,2025-01-02 10:00:00,ann,purchase,500,false,true,false
          last,2025-01-02,2025-01-02 10:30:00,ann,purchase,1,true,false,false
      - input: ref("fraudmart", "transfers")
        format: csv
        rows: |
          transaction_id,day,occurred_at,receiver_id,amount,has_arrived,is_second_leg
          gift,2025-01-02,2025-01-02 08:00:00,ann,100,true,false
          gift_in,2025-01-02,2025-01-02 08:00:00,ann,100,true,true
    expect:
      format: csv
      rows: |
        transaction_id,count_in,count_out,count_out_hour,count_stopped,amount_out,amount_in,amount_largest,hours_since_in
        tie_a,1,0,0,0,0,100,,1
        tie_b,1,0,0,0,0,100,,1
        blocked,1,2,2,0,30,100,20,2
        last,1,3,1,1,30,100,20,2.5
