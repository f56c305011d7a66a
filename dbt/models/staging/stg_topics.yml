models:
  - name: stg_topics
    description: One row per topic that there has ever been.
    data_tests:
      - grain:
          arguments: {columns: [topic_id]}
    columns:
      - {name: topic_id, description: '{{ doc("topic_id") }}'}
      - {name: parent_topic_id, description: The topic that it is a sub-topic of. A parent holds no documents.}
      - {name: created_at, description: When it was formed.}
      - {name: retired_at, description: When a rebuild dropped it; null while it is in use.}
