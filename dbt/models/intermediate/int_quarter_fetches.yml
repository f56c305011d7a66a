models:
  - name: int_quarter_fetches
    description: >
      One row per source that was fetched since it last got a new address or was enabled again. Outages of our own are
      already left out.
    data_tests:
      - grain:
          arguments: {columns: [source_id]}
    columns:
      - {name: source_id, description: '{{ doc("source_id") }}'}
      - {name: history_days, description: '{{ doc("history_days") }}'}
      - {name: fetch_day_count, description: '{{ doc("fetch_day_count") }}'}
      - {name: fetch_count, description: Fetches in the quarter.}
      - {name: failure_count, description: Those that read nothing.}
      - {name: trouble_days, description: Days from the first of those to the last.}
      - {name: down_days, description: Days over which every fetch since the last success has failed.}
      - {name: last_cause, description: The code of the quarter's last failure.}

unit_tests:
  - name: failures_count_within_the_quarter_and_since_the_last_restart
    model: int_quarter_fetches
    given:
      - input: ref('stg_snapshot')
        rows: [{as_of: 2026-06-30, time_zone: UTC}]
      - input: ref('stg_source_changes')
        rows:
          - {source_id: moved, changed_at: 2026-06-01, is_restarted: true}
          - {source_id: down, changed_at: 2026-06-25, is_restarted: false}
      - input: ref('stg_source_fetches')
        format: csv
        rows: |
          source_fetch_id,source_id,fetched_at,is_success,cause
          1,down,2026-01-01,false,dns
          2,down,2026-05-01,false,dns
          3,down,2026-06-01,true,
          4,down,2026-06-10,false,dns
          5,down,2026-06-30,false,tls
          6,moved,2026-05-20,false,dns
          7,moved,2026-06-01 08:00,true,
          8,moved,2026-06-01 09:00,true,
    expect:
      format: csv
      rows: |
        source_id,history_days,fetch_day_count,fetch_count,failure_count,trouble_days,down_days,last_cause
        down,180,5,4,3,60,20,tls
        moved,0,1,2,0,0,0,
