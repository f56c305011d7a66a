models:
  - name: article_provenance
    description: >
      One row per current article and version that it cites. Filter by source to see what rests on that source,
      or by article to see what the article rests on.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Citations by source
          x: source_id
          y: citation_count
          by: tier
    data_tests:
      - grain:
          arguments: {columns: [article_id, version_id]}
    columns:
      - {name: article_id, data_type: varchar, description: "The article's id. `vouch wiki show ID` gives its text."}
      - {name: version_id, data_type: bigint, description: '{{ doc("version_id") }}'}
      - {name: article_kind, data_type: varchar, description: topic or entity.}
      - {name: revision_number, data_type: bigint, description: Counts from 1 within the article.}
      - {name: input_hash, data_type: varchar, description: The hash of everything that the revision was compiled from.}
      - {name: compiled_at, data_type: timestamp, description: When the revision was compiled.}
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: document_id, data_type: varchar, description: '{{ doc("document_id") }}'}
      - {name: tier, data_type: varchar, description: '{{ doc("tier") }}'}
      - {name: content_hash, data_type: varchar, description: '{{ doc("content_hash") }}'}
      - name: is_served
        data_type: boolean
        description: "False if the version has left service, which hides the sentences citing it."
      - {name: citation_count, data_type: bigint, description: The article's citations of the version.}
      - {name: citation_share, data_type: double, description: Their share of all the article's citations.}

unit_tests:
  - name: only_the_current_revision_counts
    model: article_provenance
    given:
      - input: ref('stg_article_revisions')
        rows:
          - {revision_id: 1, article_id: canals, is_current: false}
          - {revision_id: 2, article_id: canals, is_current: true}
      - input: ref('stg_article_citations')
        rows:
          - {revision_id: 1, version_id: 1}
          - {revision_id: 2, version_id: 2}
          - {revision_id: 2, version_id: 3}
          - {revision_id: 2, version_id: 3}
          - {revision_id: 2, version_id: 3}
      - input: ref('provenance')
        rows: [{version_id: 1}, {version_id: 2}, {version_id: 3}]
    expect:
      rows:
        - {article_id: canals, version_id: 2, citation_count: 1, citation_share: 0.25}
        - {article_id: canals, version_id: 3, citation_count: 3, citation_share: 0.75}
