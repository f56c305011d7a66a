models:
  - name: stg_reads
    description: One row per time that a version was served to someone, without saying to whom.
    data_tests:
      - grain:
          arguments: {columns: [read_id]}
    columns:
      - {name: read_id, description: Counts up.}
      - {name: read_at, description: When it was served.}
      - name: version_id
        description: '{{ doc("version_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_versions'), field: version_id}
      - {name: door, description: '{{ doc("door") }}'}
      - {name: manner, description: "listed by a search, quoted in an answer, or opened."}
