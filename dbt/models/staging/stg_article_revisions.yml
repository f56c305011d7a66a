models:
  - name: stg_article_revisions
    description: One row per compiled revision of an article.
    data_tests:
      - grain:
          arguments: {columns: [revision_id]}
    columns:
      - {name: revision_id, description: Counts up across all articles.}
      - {name: article_id, description: The article's id.}
      - {name: kind, description: topic or entity.}
      - {name: revision_number, description: Counts from 1 within the article.}
      - {name: input_hash, description: The hash of everything that it was compiled from.}
      - {name: compiled_at, description: When it was compiled.}
      - {name: is_current, description: Whether it is the revision in service.}
