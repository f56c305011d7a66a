models:
  - name: stg_sources
    description: One row per source that has ever been in the catalogue.
    data_tests:
      - grain:
          arguments: {columns: [source_id]}
    columns:
      - {name: source_id, description: '{{ doc("source_id") }}'}
      - {name: kind, description: "page, feed, sitemap, site, arxiv, folder, git or confluence."}
      - {name: tier, description: '{{ doc("tier") }}'}
      - {name: pillar, description: '{{ doc("pillar") }}'}
      - {name: category, description: "official, research, documentation or the team's own word."}
      - {name: frequency, description: '{{ doc("frequency") }}'}
      - {name: backlog_count, description: New documents left for later runs.}
      - {name: added_at, description: When Vouch first saw the entry.}
      - {name: last_succeeded_at, description: When a fetch of it last worked.}
      - {name: probation_until, description: The last day of its probation; null once someone has ended it.}
      - {name: is_https, description: True if its address starts with https.}
      - {name: is_listed, description: Whether it is still in `sources.yml`.}
      - {name: is_enabled, description: "False if it is disabled, blocked or deleted from the file."}
      - {name: is_restricted, description: "Whether `readers:` limits who may read it."}
      - {name: days_between_fetches, description: Its frequency in days; null for once.}
