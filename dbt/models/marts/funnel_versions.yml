models:
  - name: funnel_versions
    description: >
      One row per window and version that arrived in it, newest first: the versions that `validation_funnel` counts.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Versions by source
          x: source_id
          by: fate
    data_tests:
      - grain:
          arguments: {columns: [window_days, version_id]}
    columns:
      - name: window_days
        data_type: integer
        description: "The window's length, from `funnel_windows_days`. It ends at the export."
      - {name: version_id, data_type: bigint, description: '{{ doc("version_id") }}'}
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: document_id, data_type: varchar, description: '{{ doc("document_id") }}'}
      - {name: fetched_at, data_type: timestamp, description: When the version arrived.}
      - name: last_step_number
        data_type: integer
        description: "The last step that it entered: 1 to 5 are the stages, 6 is service."
      - {name: fate, data_type: varchar, description: "What happened at that step: passed, held, rejected or waiting."}

unit_tests:
  - name: a_window_holds_its_end_and_not_its_start
    model: funnel_versions
    overrides:
      vars: {funnel_windows_days: [1, 7]}
    given:
      - input: ref('stg_snapshot')
        rows: [{as_of: "2026-05-04 09:00:00"}]
      - input: ref('int_version_progress')
        rows:
          - {version_id: 1, fetched_at: "2026-05-03 09:00:00"}
          - {version_id: 2, fetched_at: "2026-05-04 09:00:00"}
          - {version_id: 3, fetched_at: "2026-05-05 09:00:00"}
    expect:
      rows:
        - {window_days: 1, version_id: 2}
        - {window_days: 7, version_id: 2}
        - {window_days: 7, version_id: 1}
