models:
  - name: sources_by_pillar
    description: >
      One row per pillar, with its enabled sources. Each of `pillars` has a row even when it has no source.
      Restricted sources are left out.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Enabled sources
          x: pillar
          y: [verified_count, standard_count, untrusted_count]
    data_tests:
      - grain:
          arguments: {columns: [pillar]}
    columns:
      - name: pillar
        data_type: varchar
        description: "logos, ethos, pathos or the team's own word; none for sources that name no pillar."
      - {name: is_expected, data_type: boolean, description: "Whether it is one of `pillars`."}
      - {name: source_count, data_type: bigint, description: Enabled sources.}
      - {name: verified_count, data_type: bigint, description: Those that are verified.}
      - {name: standard_count, data_type: bigint, description: Those that are standard.}
      - {name: untrusted_count, data_type: bigint, description: Those that are untrusted.}
      - {name: served_count, data_type: bigint, description: Their documents in service.}
      - {name: source_share, data_type: double, description: Its share of all enabled sources.}

unit_tests:
  - name: an_empty_pillar_is_shown_and_a_restricted_source_is_not
    model: sources_by_pillar
    overrides:
      vars: {pillars: [logos, ethos]}
    given:
      - input: ref('source_health')
        rows:
          - {source_id: a, pillar: logos, is_enabled: true}
          - {source_id: b, pillar: ethos, is_enabled: false}
          - {source_id: c, is_enabled: true}
          - {source_id: d, pillar: merger, is_enabled: true}
      - input: ref('stg_sources')
        rows:
          - {source_id: a, is_restricted: false}
          - {source_id: d, is_restricted: true}
    expect:
      rows:
        - {pillar: logos, is_expected: true, source_count: 1, source_share: 0.5}
        - {pillar: ethos, is_expected: true, source_count: 0, source_share: 0}
        - {pillar: none, is_expected: false, source_count: 1, source_share: 0.5}
