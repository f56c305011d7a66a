models:
  - name: fetch_failures
    description: >
      One row per source and cause of failure in the last `health_window_days`. Outages of our own are left out.
    config:
      meta:
        chart: {x: cause, y: failed_count}
    data_tests:
      - grain:
          arguments: {columns: [source_id, cause]}
    columns:
      - {name: source_id, description: '{{ doc("source_id") }}'}
      - {name: cause, description: "A stable code, such as dns, not_found or wall."}
      - {name: failed_count, description: Attempts that failed so.}
      - {name: document_count, description: The documents that they were for. A listing is not a document.}
      - {name: first_failed_at, description: The first of them in the window.}
      - {name: last_failed_at, description: The last of them.}
