models:
  - name: stg_versions
    description: One row per version. A text that goes from A to B and back to A is three versions.
    data_tests:
      - grain:
          arguments: {columns: [version_id]}
    columns:
      - {name: version_id, description: '{{ doc("version_id") }}'}
      - name: document_id
        description: '{{ doc("document_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_documents'), field: document_id}
      - {name: version_number, description: Counts from 1 within the document.}
      - {name: run_id, description: The run that it was part of.}
      - {name: fetched_at, description: When it arrived.}
      - {name: published_at, description: "The date that the document gives itself, if any."}
      - {name: content_hash, description: '{{ doc("content_hash") }}'}
      - {name: media_type, description: The format that it was read as.}
      - {name: length_chars, description: The length of its text in code points.}
      - {name: tier, description: '{{ doc("tier") }}'}
      - {name: status, description: '{{ doc("status") }}'}
      - {name: reason, description: '{{ doc("reason") }}'}
      - {name: set_aside_by, description: "The gate whose invariant it broke, if any."}
      - {name: edited_by, description: "The operator who wrote it, if it is an edit."}
      - {name: replaced_at, description: When the document's next version arrived.}
