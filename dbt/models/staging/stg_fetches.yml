models:
  - name: stg_fetches
    description: One row per attempt to read an address or file.
    data_tests:
      - grain:
          arguments: {columns: [fetch_id]}
    columns:
      - {name: fetch_id, description: Counts up in the order of fetching.}
      - {name: run_id, description: The run that it was part of.}
      - name: source_id
        description: '{{ doc("source_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_sources'), field: source_id}
      - name: document_id
        description: The document; null for a listing or a refusal.
        data_tests:
          - relationships:
              arguments: {to: ref('stg_documents'), field: document_id}
      - {name: fetched_at, description: When it was tried.}
      - {name: outcome, description: "new, changed, unchanged, failed, gone, listed or refused."}
      - {name: cause, description: "A stable code, such as dns, not_found or wall, for what could not be read."}
      - {name: http_status, description: "The reply's status, if there was one."}
      - {name: size_bytes, description: The size of what was read.}
      - {name: duration_s, description: Seconds that it took.}
