models:
  - name: stg_article_citations
    description: One row per citation in a revision of an article.
    data_tests:
      - grain:
          arguments: {columns: [citation_id]}
    columns:
      - {name: citation_id, description: Counts up.}
      - {name: revision_id, description: The revision that cites.}
      - name: version_id
        description: The version that is cited.
        data_tests:
          - relationships:
              arguments: {to: ref('stg_versions'), field: version_id}
