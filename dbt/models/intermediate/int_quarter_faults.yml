models:
  - name: int_quarter_faults
    description: >
      One row per source: what was wrong with what it published in the quarter, since its tier last changed. An alarm
      that an operator overruled is no fault.
    data_tests:
      - grain:
          arguments: {columns: [source_id]}
    columns:
      - {name: source_id, description: '{{ doc("source_id") }}'}
      - {name: version_count, description: Versions that arrived.}
      - {name: injection_count, description: '{{ doc("injection_count") }}'}
      - {name: contradicted_count, description: '{{ doc("contradicted_count") }}'}
      - {name: rejected_count, description: '{{ doc("rejected_count") }}'}
      - {name: earlier_scored_count, description: Versions behind `earlier_bias_score`.}
      - {name: late_scored_count, description: Versions behind `late_bias_score`.}
      - {name: earlier_bias_score, description: '{{ doc("earlier_bias_score") }}'}
      - {name: late_bias_score, description: '{{ doc("late_bias_score") }}'}
      - {name: flag_count, description: Flags on answers that cited it.}
      - {name: tier_days, description: Days for which it has had its tier.}

unit_tests:
  - name: overruled_alarms_and_faults_before_a_change_of_tier_do_not_count
    model: int_quarter_faults
    given:
      - input: ref('stg_snapshot')
        rows: [{as_of: 2026-06-30}]
      - input: ref('stg_sources')
        rows: [{source_id: mixed, added_at: 2026-01-01}, {source_id: demoted, added_at: 2026-01-01}]
      - input: ref('stg_source_changes')
        rows: [{source_id: demoted, changed_at: 2026-06-20, is_retiered: true}]
      - input: ref('stg_flags')
        rows:
          - {source_id: mixed, flagged_at: 2026-06-01}
          - {source_id: mixed, flagged_at: 2026-02-01}
          - {source_id: demoted, flagged_at: 2026-06-01}
      - input: ref('int_versions_scored')
        format: csv
        rows: |
          version_id,source_id,fetched_at,bias_score
          1,mixed,2026-02-01,0.25
          2,mixed,2026-06-01,0.5
          3,mixed,2026-06-01,0.5
          4,mixed,2026-06-01,0.5
          5,mixed,2026-06-01,0.5
          6,mixed,2026-06-01,0.5
          7,mixed,2026-06-01,0.5
          8,demoted,2026-06-01,0.5
      - input: ref('int_versions_stopped')
        format: csv
        rows: |
          version_id,reason,fate,reviewed_at
          1,injection,rejected,
          2,injection,rejected,
          3,injection,approved,2026-06-02
          4,contradicted,waiting,
          5,drastic_change,waiting,
          6,drastic_change,rejected,2026-06-02
          7,bias,lapsed,
          8,injection,rejected,
    expect:
      format: csv
      rows: |
        source_id,version_count,injection_count,contradicted_count,rejected_count,earlier_bias_score,late_bias_score,flag_count,tier_days
        mixed,6,1,1,2,0.25,0.5,1,180
        demoted,0,0,0,0,,,0,10
