version: 2

models:
  - name: calendar
    description: >-
      One row per day with transactions: whether it is mature and whether the label feed reaches it.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day]}}

  - name: reported_days
    description: One row per day, segment and policy that is reported for that day, beside the incumbent's sums.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day, policy, kind, channel, mcc_group]}}

  - name: champions
    description: One row per target with a champion.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [target]}}

  - name: judged_bins
    description: One row per labelled day, model and bin of score, without the rows of unknown outcome.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day, model_version, bin]}}

  - name: contests
    description: One row per model that scored mature days side by side with the present champion.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [challenger_version]}}

  - name: gate_failures
    description: One row per day and measure on which a feed looks broken.
    data_tests:
      - fraudmart.grain: {arguments: {columns: [day, feed, measure]}}
