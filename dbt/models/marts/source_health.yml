models:
  - name: source_health
    description: >
      One row per source: whether it can be fetched, and whether what it gave is still fresh. Counts of fetches cover
      the last `health_window_days`, and a fetch is one run's visit to the source, however many documents it has.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Sources by status
          x: status
          by: tier
    data_tests:
      - grain:
          arguments: {columns: [source_id]}
      - holds:
          name: parts_of_a_source_never_exceed_their_whole
          arguments: {condition: success_count <= fetch_count and stale_count <= served_count}
    columns:
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: kind, data_type: varchar, description: "page, feed, sitemap, site, arxiv, folder, git or confluence."}
      - {name: tier, data_type: varchar, description: '{{ doc("tier") }}'}
      - {name: pillar, data_type: varchar, description: '{{ doc("pillar") }}'}
      - {name: frequency, data_type: varchar, description: '{{ doc("frequency") }}'}
      - name: is_enabled
        data_type: boolean
        description: "False if it is disabled, blocked or deleted from the catalogue."
      - {name: last_fetched_at, data_type: timestamp, description: When it was last tried.}
      - {name: last_succeeded_at, data_type: timestamp, description: When a fetch last worked.}
      - name: last_cause
        data_type: varchar
        description: "The code of what the last fetch could not read; null if it read everything."
      - {name: fetch_count, data_type: bigint, description: Fetches in the window.}
      - {name: success_count, data_type: bigint, description: Those that read at least part of the source.}
      - {name: fetch_success_rate, data_type: double, description: Their share; null with no fetch in the window.}
      - name: failures_in_a_row
        data_type: bigint
        description: "Fetches since the last that worked, however long ago."
      - {name: backlog_count, data_type: bigint, description: New documents left for later runs.}
      - {name: served_count, data_type: bigint, description: Documents in service.}
      - {name: stale_count, data_type: bigint, description: Those that are not fresh.}
      - {name: fresh_share, data_type: double, description: The share that is fresh; null if none can go stale.}
      - name: status
        data_type: varchar
        description: >
          The first that applies: disabled; new (never fetched); failing (its last fetch); stale (misses the freshness
          target); flaky (misses the fetch target, by more than one failure); healthy.
      - {name: as_of, data_type: timestamp, description: '{{ doc("as_of") }}'}

unit_tests:
  - name: a_source_gets_the_first_status_that_applies
    model: source_health
    given:
      - input: ref('stg_snapshot')
        rows: [{as_of: 2026-05-20}]
      - input: ref('stg_sources')
        rows:
          - {source_id: paused, is_enabled: false}
          - {source_id: fresh_entry, is_enabled: true}
          - {source_id: down, is_enabled: true}
          - {source_id: behind, is_enabled: true}
          - {source_id: on_and_off, is_enabled: true}
          - {source_id: one_blip, is_enabled: true}
      - input: ref('stg_source_fetches')
        format: csv
        rows: |
          source_fetch_id,source_id,fetched_at,is_success,cause
          1,down,2026-01-01,true,
          2,down,2026-01-02,false,dns
          3,down,2026-05-19,false,tls
          4,behind,2026-05-19,true,
          5,on_and_off,2026-05-16,false,dns
          6,on_and_off,2026-05-17,true,
          7,on_and_off,2026-05-18,false,dns
          8,on_and_off,2026-05-19,true,
          9,one_blip,2026-05-18,false,dns
          10,one_blip,2026-05-19,true,
      - input: ref('freshness')
        rows: [{source_id: behind, is_fresh: true}, {source_id: behind, is_fresh: false}, {source_id: one_blip}]
    expect:
      format: csv
      rows: |
        source_id,status,fetch_success_rate,failures_in_a_row,last_cause,fresh_share
        paused,disabled,,0,,
        fresh_entry,new,,0,,
        down,failing,0,2,tls,
        behind,stale,1,0,,0.5
        on_and_off,flaky,0.5,0,,
        one_blip,healthy,0.5,0,,
