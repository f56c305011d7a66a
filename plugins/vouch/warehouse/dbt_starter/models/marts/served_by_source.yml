models:
  - name: served_by_source
    description: One row per source with documents in service. It is an example to change or delete.
    config:
      meta:
        chart: {x: source_id, y: document_count}
    data_tests:
      - vouch.grain:
          arguments: {columns: [source_id]}
    columns:
      - {name: source_id, description: The source's id in sources.yml.}
      - {name: document_count, description: Documents in service.}
      - {name: mean_bias_score, description: "Their mean overall bias, from 0 to 1."}
