models:
  - name: stg_source_fetches
    description: One row per source and run that fetched it, leaving out our own outages.
    data_tests:
      - grain:
          arguments: {columns: [source_fetch_id]}
    columns:
      - {name: source_fetch_id, description: Counts up in the order of fetching.}
      - {name: run_id, description: The run that it was part of.}
      - name: source_id
        description: '{{ doc("source_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_sources'), field: source_id}
      - {name: fetched_at, description: When the fetch ended.}
      - {name: outcome, description: "succeeded, failed, or partial when only some documents were read."}
      - {name: cause, description: "A stable code, such as dns, not_found or wall, for what could not be read."}
      - {name: duration_s, description: Seconds that the whole source took.}
      - {name: new_count, description: Documents read for the first time.}
      - {name: changed_count, description: Documents whose text had changed.}
      - {name: unchanged_count, description: Documents whose text had not.}
      - {name: failed_count, description: Documents that could not be read.}
      - {name: is_success, description: A source works if any of it could be read.}
