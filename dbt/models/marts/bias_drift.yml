models:
  - name: bias_drift
    description: >
      One row per source with scored versions: its bias over the last `drift_recent_days`, against the
      `drift_baseline_days` before them. Held and rejected versions count.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Change in mean bias
          x: source_id
          y: drift
          by: status
    data_tests:
      - grain:
          arguments: {columns: [source_id]}
    columns:
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: baseline_count, data_type: bigint, description: Versions scored in the earlier period.}
      - {name: baseline_bias_score, data_type: double, description: Their mean overall bias.}
      - {name: recent_count, data_type: bigint, description: Versions scored in the recent period.}
      - {name: recent_bias_score, data_type: double, description: Their mean overall bias.}
      - {name: drift, data_type: double, description: The recent mean less the earlier one.}
      - name: status
        data_type: varchar
        description: "rising or falling by more than `max_bias_drift`, steady, or too_few versions to say."
      - {name: as_of, data_type: timestamp, description: '{{ doc("as_of") }}'}

unit_tests:
  - name: bias_drift_needs_enough_versions_on_both_sides
    model: bias_drift
    overrides:
      vars: {min_drift_versions: 2}
    given:
      - input: ref('stg_snapshot')
        rows: [{as_of: 2026-05-20, time_zone: UTC}]
      - input: ref('int_versions_scored')
        format: csv
        rows: |
          source_id,fetched_at,bias_score
          turning,2025-01-01,1
          turning,2026-03-01,0.25
          turning,2026-04-01,0.25
          turning,2026-05-01,0.5
          turning,2026-05-19,1
          calm,2026-03-01,0.25
          calm,2026-04-01,0.5
          calm,2026-05-01,0.5
          calm,2026-05-19,0.25
          one_rant,2026-03-01,0
          one_rant,2026-04-01,0
          one_rant,2026-05-01,1
          one_rant,2026-05-19,
    expect:
      rows:
        - {source_id: turning, drift: 0.5, status: rising}
        - {source_id: calm, drift: 0, status: steady}
        - {source_id: one_rant, drift: 1, status: too_few}
