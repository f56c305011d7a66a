models:
  - name: fetch_failures
    description: >
      One row per source and cause of failure in the last `health_window_days`. Outages of our own are left out.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Failed attempts by cause
          x: cause
          y: failed_count
    data_tests:
      - grain:
          arguments: {columns: [source_id, cause]}
    columns:
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: cause, data_type: varchar, description: "A stable code, such as dns, not_found or wall."}
      - {name: failed_count, data_type: bigint, description: Attempts that failed so.}
      - name: document_count
        data_type: bigint
        description: The documents that they were for. A listing is not a document.
      - {name: first_failed_at, data_type: timestamp, description: The first of them in the window.}
      - {name: last_failed_at, data_type: timestamp, description: The last of them.}
