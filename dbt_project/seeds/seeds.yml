version: 2

seeds:
  - name: fraudmart_mcc_groups
    description: >
      One row per range of MCCs; the narrowest range around a code decides its group. To edit it, copy it into your
      project's seeds under another name and set `mcc_groups_seed`.
  - name: fraudmart_psd2_rates
    description: >
      One row per payment type and exemption threshold, with the highest fraud rate that allows it. To edit it, copy it
      into your project's seeds under another name and set `psd2_rates_seed`.
    config: {column_types: {reference_rate_bp: double}}
