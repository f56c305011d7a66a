models:
  - name: stg_flags
    description: One row per user and version cited in an answer that they flagged as wrong, without the user's name.
    data_tests:
      - grain:
          arguments: {columns: [flag_number]}
    columns:
      - name: version_id
        description: '{{ doc("version_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_versions'), field: version_id}
      - name: document_id
        description: '{{ doc("document_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_documents'), field: document_id}
      - name: source_id
        description: '{{ doc("source_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_sources'), field: source_id}
      - {name: flagged_at, description: When it was flagged.}
      - {name: flag_number, description: Counts up within one export.}
