models:
  - name: stg_topic_members
    description: One row per document that has a topic. Restricted documents have none.
    data_tests:
      - grain:
          arguments: {columns: [document_id]}
    columns:
      - name: document_id
        description: '{{ doc("document_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_documents'), field: document_id}
      - {name: topic_id, description: '{{ doc("topic_id") }}'}
      - name: version_id
        description: The version by which it was placed.
        data_tests:
          - relationships:
              arguments: {to: ref('stg_versions'), field: version_id}
      - {name: similarity, description: The cosine between the document and the topic's centre.}
      - {name: is_stray, description: "The topic is only the nearest, so its article does not quote the document."}
      - {name: assigned_at, description: When it was placed.}
