models:
  - name: stage_times
    description: >
      One row per window and stage: how long it takes over a version, against the budget of `max_vetting_s_per_version`
      for all the stages together. Time spent waiting for an operator is not counted.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Mean seconds for a version
          x: stage
          y: mean_s
    data_tests:
      - grain:
          arguments: {columns: [window_days, stage]}
    columns:
      - {name: window_days, data_type: integer, description: '{{ doc("window_days") }}'}
      - {name: step_number, data_type: integer, description: The stage's place in the order.}
      - {name: stage, data_type: varchar, description: "allow_list, sanitise, bias, fact_check or review."}
      - {name: version_count, data_type: bigint, description: Versions that it finished in the window.}
      - {name: mean_s, data_type: double, description: Mean seconds for a version.}
      - {name: p95_s, data_type: double, description: Seconds within which 95% were done.}
      - {name: max_s, data_type: double, description: Seconds for the slowest.}
      - {name: budget_share, data_type: double, description: The share of the budget that its mean takes.}

unit_tests:
  - name: a_stage_is_timed_over_what_it_finished_in_the_window
    model: stage_times
    overrides:
      vars: {funnel_windows_days: [7], max_vetting_s_per_version: 2}
    given:
      - input: ref('stg_snapshot')
        rows: [{as_of: 2026-05-20, time_zone: UTC}]
      - input: ref('stg_stage_results')
        rows:
          - {stage: bias, outcome: passed, duration_s: 0.25, finished_at: 2026-05-19}
          - {stage: bias, outcome: flagged, duration_s: 0.75, finished_at: 2026-05-19}
          - {stage: bias, outcome: error, duration_s: 9, finished_at: 2026-05-19}
          - {stage: bias, outcome: passed, duration_s: 9, finished_at: 2026-05-13}
    expect:
      rows: [{stage: bias, version_count: 2, mean_s: 0.5, budget_share: 0.25}]
