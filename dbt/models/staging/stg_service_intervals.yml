models:
  - name: stg_service_intervals
    description: One row per stretch of time in which a version was in service.
    data_tests:
      - grain:
          arguments: {columns: [interval_id]}
    columns:
      - {name: interval_id, description: Counts up.}
      - name: version_id
        description: '{{ doc("version_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_versions'), field: version_id}
      - {name: started_at, description: When it went into service.}
      - {name: ended_at, description: When it left; null while it is there.}
