models:
  - name: int_versions_served
    description: One row per version that has ever been in service.
    data_tests:
      - grain:
          arguments: {columns: [version_id]}
    columns:
      - {name: version_id, description: '{{ doc("version_id") }}'}
      - {name: first_served_at, description: When it first went into service.}
      - {name: is_served, description: Whether it is in service and not blocked.}

unit_tests:
  - name: a_replaced_or_blocked_version_is_not_served
    model: int_versions_served
    given:
      - input: ref('stg_service_intervals')
        rows:
          - {version_id: 1, ended_at: 2026-05-02}
          - {version_id: 2, ended_at: 2026-05-03}
          - {version_id: 2}
          - {version_id: 3}
          - {version_id: 4}
      - input: ref('stg_versions')
        rows:
          - {version_id: 1, document_id: open}
          - {version_id: 2, document_id: open}
          - {version_id: 3, document_id: on_a_blocked_host}
          - {version_id: 4, document_id: of_a_blocked_source}
      - input: ref('stg_documents')
        rows:
          - {document_id: open, source_id: manual, is_blocked: false}
          - {document_id: on_a_blocked_host, source_id: manual, is_blocked: true}
          - {document_id: of_a_blocked_source, source_id: farm, is_blocked: false}
      - input: ref('stg_sources')
        rows: [{source_id: manual, tier: verified}, {source_id: farm, tier: blocked}]
    expect:
      rows:
        - {version_id: 1, is_served: false}
        - {version_id: 2, is_served: true}
        - {version_id: 3, is_served: false}
        - {version_id: 4, is_served: false}
