models:
  - name: stg_served
    description: One row per document in service.
    data_tests:
      - grain:
          arguments: {columns: [document_id]}
    columns:
      - name: document_id
        description: '{{ doc("document_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_documents'), field: document_id}
      - name: version_id
        description: '{{ doc("version_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_versions'), field: version_id}
      - {name: is_contradicted, description: It has a contradicted claim that no operator let stand.}
      - {name: is_superseded, description: It says that it is superseded or obsolete.}
      - {name: review_due_on, description: "The date that it gives for its review, if any."}
