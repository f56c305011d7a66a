models:
  - name: daily_fetches
    description: One row per calendar day and source fetched on it, with what became of each attempt.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Documents fetched each day
          x: fetched_on
          y: [new_count, changed_count, unchanged_count, failed_count]
    data_tests:
      - grain:
          arguments: {columns: [fetched_on, source_id]}
    columns:
      - {name: fetched_on, data_type: date, description: "The day, in the workspace's time zone."}
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: new_count, data_type: bigint, description: Documents read for the first time.}
      - {name: changed_count, data_type: bigint, description: Documents whose text had changed.}
      - {name: unchanged_count, data_type: bigint, description: Documents whose text had not.}
      - {name: failed_count, data_type: bigint, description: Documents and listings that could not be read.}
      - {name: gone_count, data_type: bigint, description: Documents found to have been removed.}
      - name: refused_count
        data_type: bigint
        description: "Addresses not requested: out of scope, or forbidden by robots.txt."
      - {name: size_bytes, data_type: bigint, description: Bytes read.}
      - {name: duration_s, data_type: double, description: Seconds spent.}

unit_tests:
  - name: days_follow_the_workspaces_time_zone
    model: daily_fetches
    given:
      - input: ref('stg_snapshot')
        rows: [{time_zone: America/New_York}]
      - input: ref('stg_fetches')
        rows:
          - {source_id: news, fetched_at: "2026-05-04 03:59:00", outcome: new}
          - {source_id: news, fetched_at: "2026-05-04 04:00:00", outcome: failed}
          - {source_id: news, fetched_at: "2026-05-04 04:00:00", outcome: listed}
    expect:
      rows:
        - {fetched_on: 2026-05-03, new_count: 1, failed_count: 0}
        - {fetched_on: 2026-05-04, new_count: 0, failed_count: 1}
