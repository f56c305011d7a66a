models:
  - name: untrusted_admissions
    description: >
      One row per untrusted version that an operator admitted, if it is still in service or was admitted or read in the
      quarter: who let it in, and whether it was used.
    config:
      contract: {enforced: true}
    data_tests:
      - grain:
          arguments: {columns: [version_id]}
    columns:
      - {name: version_id, data_type: bigint, description: '{{ doc("version_id") }}'}
      - {name: document_id, data_type: varchar, description: '{{ doc("document_id") }}'}
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: decider_name, data_type: varchar, description: The operator.}
      - {name: admitted_at, data_type: timestamp, description: When they decided.}
      - {name: is_served, data_type: boolean, description: True while it is in service.}
      - {name: quoted_count, data_type: bigint, description: Times in the quarter that an answer quoted it.}
      - {name: opened_count, data_type: bigint, description: Times in the quarter that someone opened it.}

unit_tests:
  - name: untrusted_text_is_audited_while_it_is_served_or_recent
    model: untrusted_admissions
    given:
      - input: ref('stg_snapshot')
        rows: [{as_of: 2026-06-30}]
      - input: ref('stg_documents')
        rows: [{document_id: d, source_id: forum}]
      - input: ref('stg_versions')
        rows:
          - {version_id: 1, document_id: d}
          - {version_id: 2, document_id: d}
          - {version_id: 3, document_id: d}
          - {version_id: 4, document_id: d}
      - input: ref('stg_decisions')
        format: csv
        rows: |
          decision_id,version_id,outcome,tier,decided_at
          1,1,admit,untrusted,2026-01-01
          2,2,admit,untrusted,2026-01-01
          3,3,admit,untrusted,2026-06-01
          4,3,admit,untrusted,2026-06-02
          5,4,admit,standard,2026-06-01
      - input: ref('int_versions_served')
        rows: [{version_id: 1, is_served: false}, {version_id: 2, is_served: true}, {version_id: 4, is_served: true}]
      - input: ref('stg_reads')
        rows: [{version_id: 2, manner: quoted, read_at: 2026-06-01}, {version_id: 3, manner: listed, read_at: 2026-06-03}]
    expect:
      rows: [{version_id: 2, is_served: true, quoted_count: 1}, {version_id: 3, is_served: false, quoted_count: 0}]
