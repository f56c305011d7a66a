models:
  - name: int_quarter_reliance
    description: "One row per source: what rests on it, which is what a proposal would affect."
    data_tests:
      - grain:
          arguments: {columns: [source_id]}
    columns:
      - {name: source_id, description: '{{ doc("source_id") }}'}
      - {name: served_count, description: Documents in service.}
      - {name: served_bias_score, description: Their mean overall bias.}
      - {name: article_count, description: Wiki articles that cite one of them.}
      - {name: quoted_count, description: Times in the quarter that an answer quoted the source.}
      - {name: sole_topic_ids, description: '{{ doc("sole_topic_ids") }}'}

unit_tests:
  - name: a_topic_rests_on_one_source_when_no_other_enabled_one_serves_it
    model: int_quarter_reliance
    given:
      - input: ref('stg_snapshot')
        rows: [{as_of: 2026-06-30}]
      - input: ref('stg_sources')
        rows:
          - {source_id: a, is_enabled: true}
          - {source_id: b, is_enabled: true}
          - {source_id: pruned, is_enabled: false}
      - input: ref('stg_documents')
        format: csv
        rows: |
          document_id,source_id
          a1,a
          a2,a
          b1,b
          b2,b
          p1,pruned
      - input: ref('stg_versions')
        format: csv
        rows: |
          version_id,document_id
          1,a1
          2,a2
          3,b1
          4,b2
          5,p1
      - input: ref('int_versions_served')
        format: csv
        rows: |
          version_id,is_served
          1,true
          2,true
          3,true
          4,false
          5,true
      - input: ref('stg_topic_members')
        format: csv
        rows: |
          document_id,topic_id,is_stray
          a1,shared,false
          b1,shared,false
          a2,alone,false
          b2,alone,false
          p1,alone,false
      - input: ref('stg_reads')
        rows:
          - {version_id: 1, manner: quoted, read_at: 2026-06-01}
          - {version_id: 1, manner: listed, read_at: 2026-06-01}
          - {version_id: 1, manner: quoted, read_at: 2026-01-01}
      - input: ref('stg_article_revisions')
        rows: [{revision_id: 1, article_id: x, is_current: false}, {revision_id: 2, article_id: x, is_current: true}]
      - input: ref('stg_article_citations')
        rows: [{revision_id: 1, version_id: 3}, {revision_id: 2, version_id: 1}, {revision_id: 2, version_id: 2}]
      - input: ref('int_versions_scored')
        rows: []
    expect:
      format: csv
      rows: |
        source_id,served_count,article_count,quoted_count,sole_topic_ids
        a,2,1,1,alone
        b,1,0,0,
        pruned,1,0,0,
