models:
  - name: topic_diversity
    description: >
      One row per topic with documents in service: how many independent sources it rests on. Copies of a text count
      once, and a document that is only near the topic does not count.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Topics by how many sources they rest on
          x: status
    data_tests:
      - grain:
          arguments: {columns: [topic_id]}
    columns:
      - {name: topic_id, data_type: varchar, description: '{{ doc("topic_id") }}'}
      - {name: document_count, data_type: bigint, description: Distinct texts in service.}
      - {name: source_count, data_type: bigint, description: The sources that they come from.}
      - {name: verified_source_count, data_type: bigint, description: Those that are verified.}
      - {name: main_source_id, data_type: varchar, description: The source that gives the most.}
      - {name: main_source_share, data_type: double, description: Its share of the texts.}
      - name: status
        data_type: varchar
        description: "single_source, few_sources (under `min_sources_per_topic`) or diverse."

unit_tests:
  - name: copies_strays_and_unserved_documents_add_no_source
    model: topic_diversity
    given:
      - input: ref('stg_sources')
        rows: [{source_id: press}, {source_id: mirror}]
      - input: ref('stg_documents')
        format: csv
        rows: |
          document_id,source_id,original_document_id
          a,press,
          copy,mirror,a
          stray,mirror,
          withdrawn,mirror,
          b,press,
          c,mirror,
      - input: ref('stg_topic_members')
        format: csv
        rows: |
          document_id,topic_id,is_stray
          a,tides,false
          copy,tides,false
          stray,tides,true
          withdrawn,tides,false
          b,bees,false
          c,bees,false
      - input: ref('freshness')
        rows: [{document_id: a}, {document_id: copy}, {document_id: stray}, {document_id: b}, {document_id: c}]
    expect:
      rows:
        - {topic_id: tides, document_count: 1, main_source_id: press, status: single_source}
        - {topic_id: bees, document_count: 2, main_source_id: mirror, status: few_sources}
