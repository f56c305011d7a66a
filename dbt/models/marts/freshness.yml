models:
  - name: freshness
    description: >
      One row per served document: how long ago its source last confirmed the text that is being served. It is fresh
      for `fresh_within_periods` times its source's frequency, counted in calendar days as the schedule is.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Served documents by source and whether they are fresh
          x: source_id
          by: is_fresh
    data_tests:
      - grain:
          arguments: {columns: [document_id]}
    columns:
      - {name: document_id, data_type: varchar, description: '{{ doc("document_id") }}'}
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: version_id, data_type: bigint, description: The version in service.}
      - {name: frequency, data_type: varchar, description: '{{ doc("frequency") }}'}
      - {name: changed_at, data_type: timestamp, description: When the version in service arrived.}
      - name: confirmed_at
        data_type: timestamp
        description: When the source was last known to hold that text.
        data_tests: [not_null]
      - name: fresh_for_days
        data_type: integer
        description: The greatest age that is still fresh; null for a source fetched once.
      - {name: age_days, data_type: bigint, description: Calendar days since it was confirmed.}
      - name: is_fresh
        data_type: boolean
        description: "Null for a source fetched once, which has no frequency to fall behind."
      - {name: as_of, data_type: timestamp, description: '{{ doc("as_of") }}'}

unit_tests:
  - name: fresh_means_confirmed_within_two_periods
    model: freshness
    given:
      - input: ref('stg_snapshot')
        rows: [{as_of: "2026-05-20 09:00:00", time_zone: Asia/Tokyo}]
      - input: ref('stg_sources')
        rows:
          - {source_id: daily, kind: page, days_between_fetches: 1}
          - {source_id: once, kind: page}
          - {source_id: feed, kind: feed, days_between_fetches: 1, last_succeeded_at: "2026-05-20 08:00:00"}
      - input: ref('stg_documents')
        rows:
          - {document_id: after_midnight_in_tokyo, source_id: daily, confirmed_at: "2026-05-17 15:01:00"}
          - {document_id: before_midnight_in_tokyo, source_id: daily, confirmed_at: "2026-05-17 14:59:00"}
          - {document_id: newer_text_is_held, source_id: daily, confirmed_at: "2026-05-20 08:00:00"}
          - {document_id: classic, source_id: once, confirmed_at: 2026-05-01}
          - {document_id: scrolled_off, source_id: feed, confirmed_at: 2026-05-01, is_failing: false}
          - {document_id: failing_entry, source_id: feed, confirmed_at: 2026-05-01, is_failing: true}
      - input: ref('stg_versions')
        rows:
          - {version_id: 1, document_id: after_midnight_in_tokyo}
          - {version_id: 2, document_id: before_midnight_in_tokyo}
          - {version_id: 3, document_id: newer_text_is_held, replaced_at: 2026-05-10}
          - {version_id: 4, document_id: classic}
          - {version_id: 5, document_id: scrolled_off}
          - {version_id: 6, document_id: failing_entry}
          - {version_id: 7, document_id: classic}
      - input: ref('int_versions_served')
        rows:
          - {version_id: 1, is_served: true}
          - {version_id: 2, is_served: true}
          - {version_id: 3, is_served: true}
          - {version_id: 4, is_served: true}
          - {version_id: 5, is_served: true}
          - {version_id: 6, is_served: true}
          - {version_id: 7, is_served: false}
    expect:
      rows:
        - {document_id: after_midnight_in_tokyo, age_days: 2, is_fresh: true}
        - {document_id: before_midnight_in_tokyo, age_days: 3, is_fresh: false}
        - {document_id: newer_text_is_held, age_days: 10, is_fresh: false}
        - {document_id: classic, age_days: 19, is_fresh: null}
        - {document_id: scrolled_off, age_days: 0, is_fresh: true}
        - {document_id: failing_entry, age_days: 19, is_fresh: false}
