models:
  - name: targets
    description: >
      One row per target, with its status. `fetch_success` is the share of enabled sources' fetches that worked.
      `verified_pass` is the share of verified versions that the system admitted at once. `review_load` counts the
      documents held in the last week. `fresh_content` is the share of served documents that are fresh.
      `vetting_time` is the mean time of all the stages over one version. Injections and pillars are watched, with no goal.
    config:
      contract: {enforced: true}
      meta:
        chart: false
    data_tests:
      - grain:
          arguments: {columns: [target_id]}
      - holds:
          name: a_share_lies_between_0_and_1
          arguments: {condition: "unit != 'share' or measured between 0 and 1"}
    columns:
      - {name: position, data_type: integer, description: The order to show it in.}
      - {name: target_id, data_type: varchar, description: A stable name.}
      - {name: label, data_type: varchar, description: Its name for people.}
      - {name: unit, data_type: varchar, description: "share, count or seconds."}
      - name: direction
        data_type: varchar
        description: Whether the measure should be above or under the goal; null with no goal.
      - {name: goal, data_type: double, description: "The threshold, from the project's vars."}
      - {name: window_days, data_type: integer, description: The days that it covers; null for a state at the export.}
      - {name: measured, data_type: double, description: The value; null with nothing to measure.}
      - name: is_met
        data_type: boolean
        description: "Null with no goal or nothing to measure, which is neither met nor missed."
      - {name: as_of, data_type: timestamp, description: '{{ doc("as_of") }}'}

unit_tests:
  - name: targets_are_met_missed_or_unknown
    model: targets
    given:
      - input: ref('stg_snapshot')
        rows: [{as_of: 2026-05-20}]
      - input: ref('source_health')
        rows:
          - {is_enabled: true, fetch_count: 20, success_count: 19}
          - {is_enabled: false, fetch_count: 20, success_count: 0}
      - input: ref('stg_versions')
        rows: [{version_id: 1, document_id: a}, {version_id: 2, document_id: a}, {version_id: 5, document_id: b}]
      - input: ref('stg_decisions')
        format: csv
        rows: |
          decision_id,version_id,tier,outcome,decided_by,decided_at
          1,5,verified,hold,system,2026-01-01
          2,1,verified,hold,system,2026-05-18
          3,2,verified,hold,system,2026-05-19
          4,2,verified,admit,operator,2026-05-19
          5,3,verified,admit,system,2026-05-19
          6,4,verified,admit,system,2026-05-19
          7,6,standard,admit,system,2026-05-19
      - {input: ref('freshness'), rows: []}
      - input: ref('stg_stage_results')
        rows:
          - {version_id: 1, outcome: passed, duration_s: 0.5, finished_at: 2026-05-19}
          - {version_id: 1, outcome: passed, duration_s: 1.5, finished_at: 2026-05-19}
          - {version_id: 2, outcome: passed, duration_s: 0.5, finished_at: 2026-05-19}
      - input: ref('injections')
        rows:
          - {caught_at: 2026-01-01, is_released: true}
          - {caught_at: 2026-05-19, is_released: true}
          - {caught_at: 2026-05-19, is_released: false}
      - input: ref('sources_by_pillar')
        rows: [{source_count: 0}, {source_count: 2}]
    expect:
      rows:
        - {target_id: fetch_success, measured: 0.95, is_met: false}
        - {target_id: verified_pass, measured: 0.5, is_met: false}
        - {target_id: review_load, measured: 1, is_met: true}
        - {target_id: fresh_content, measured: null, is_met: null}
        - {target_id: vetting_time, measured: 1.25, is_met: false}
        - {target_id: injections_caught, measured: 2, is_met: null}
        - {target_id: injections_released, measured: 1, is_met: null}
        - {target_id: empty_pillars, measured: 1, is_met: null}
