models:
  - name: stg_documents
    description: One row per document, whether or not it was ever read.
    data_tests:
      - grain:
          arguments: {columns: [document_id]}
    columns:
      - {name: document_id, description: '{{ doc("document_id") }}'}
      - name: source_id
        description: '{{ doc("source_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_sources'), field: source_id}
      - {name: state, description: "active, gone, withdrawn or purged."}
      - {name: latest_version_id, description: Its newest version; null if it was never read.}
      - {name: original_document_id, description: "The first of its copies, if it is a duplicate."}
      - {name: first_seen_at, description: When it was first listed or tried.}
      - {name: confirmed_at, description: When a fetch last read it or found it unchanged.}
      - {name: is_blocked, description: Whether the catalogue blocks its address.}
      - {name: is_failing, description: Whether the last attempt to read it failed.}
