models:
  - name: article_provenance
    description: >
      One row per current article and version that it cites. Filter by source to see what rests on that source,
      or by article to see what the article rests on.
    config:
      meta:
        chart: {x: source_id, y: citation_count, by: tier}
    data_tests:
      - grain:
          arguments: {columns: [article_id, version_id]}
    columns:
      - {name: article_id, description: "The article's id. `vouch wiki show ID` gives its text."}
      - {name: version_id, description: '{{ doc("version_id") }}'}
      - {name: article_kind, description: topic or entity.}
      - {name: revision_number, description: Counts from 1 within the article.}
      - {name: input_hash, description: The hash of everything that the revision was compiled from.}
      - {name: compiled_at, description: When the revision was compiled.}
      - {name: source_id, description: '{{ doc("source_id") }}'}
      - {name: document_id, description: '{{ doc("document_id") }}'}
      - {name: tier, description: '{{ doc("tier") }}'}
      - {name: content_hash, description: '{{ doc("content_hash") }}'}
      - {name: is_served, description: "False if the version has left service, which hides the sentences citing it."}
      - {name: citation_count, description: The article's citations of the version.}
      - {name: citation_share, description: Their share of all the article's citations.}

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
