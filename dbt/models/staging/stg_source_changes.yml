models:
  - name: stg_source_changes
    description: One row per edit of a source's entry in the catalogue.
    data_tests:
      - grain:
          arguments: {columns: [change_id]}
    columns:
      - {name: change_id, description: Its number in the audit log.}
      - name: source_id
        description: '{{ doc("source_id") }}'
        data_tests:
          - relationships:
              arguments: {to: ref('stg_sources'), field: source_id}
      - {name: changed_at, description: When Vouch applied it.}
      - {name: is_retiered, description: True if the tier changed.}
      - {name: is_restarted, description: "True if the address changed, or the source was enabled again."}
