models:
  - name: provenance
    description: >
      One row per version: where it came from, what each stage found, who decided on it and whether it is served.
      `article_provenance` continues the chain to the wiki.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Versions by source
          x: source_id
          by: status
    data_tests:
      - grain:
          arguments: {columns: [version_id]}
      - holds:
          name: the_system_admits_nothing_untrusted
          # A warning, because a lowered tier is recorded a moment before its new decision.
          config: {severity: warn}
          arguments: {condition: "not (is_served and tier = 'untrusted' and decided_by = 'system')"}
    columns:
      - {name: version_id, data_type: bigint, description: '{{ doc("version_id") }}'}
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: document_id, data_type: varchar, description: '{{ doc("document_id") }}'}
      - {name: version_number, data_type: bigint, description: Counts from 1 within the document.}
      - name: tier
        data_type: varchar
        description: "The tier that the version is judged and served at, which may be below its source's."
      - {name: pillar, data_type: varchar, description: '{{ doc("pillar") }}'}
      - {name: content_hash, data_type: varchar, description: '{{ doc("content_hash") }}'}
      - {name: run_id, data_type: varchar, description: The run that fetched it.}
      - {name: fetched_at, data_type: timestamp, description: When it arrived.}
      - {name: published_at, data_type: timestamp, description: "The date that the document gives itself, if any."}
      - {name: edited_by, data_type: varchar, description: "The operator who wrote it, if it is an edit."}
      - name: allow_list_outcome
        data_type: varchar
        description: "Stage 1: passed, flagged or error; null before the stage."
      - {name: sanitise_outcome, data_type: varchar, description: "Stage 2, likewise."}
      - {name: bias_outcome, data_type: varchar, description: "Stage 3, likewise."}
      - {name: fact_check_outcome, data_type: varchar, description: "Stage 4, likewise."}
      - {name: bias_score, data_type: double, description: "Overall bias from 0 to 1; null if unassessed."}
      - name: fact_check_confidence
        data_type: double
        description: "The mean confidence of the claims that have one; else null."
      - {name: finding_count, data_type: bigint, description: Findings of all stages; null before the first.}
      - {name: claim_count, data_type: bigint, description: Claims that were checked.}
      - {name: contradicted_claim_count, data_type: bigint, description: Claims with more sources against than for.}
      - name: status
        data_type: varchar
        description: '{{ doc("status") }}'
        data_tests:
          - accepted_values:
              arguments: {values: [undecided, admitted, held, rejected, withdrawn]}
      - {name: reason, data_type: varchar, description: '{{ doc("reason") }}'}
      - {name: decided_by, data_type: varchar, description: "Who made the last decision: system or operator."}
      - {name: decider_name, data_type: varchar, description: "The operator's user name, or system."}
      - {name: decided_at, data_type: timestamp, description: When the last decision was made.}
      - name: first_served_at
        data_type: timestamp
        description: When it first went into service; null if it never has.
      - {name: is_served, data_type: boolean, description: Whether it was being served at the export.}

unit_tests:
  - name: the_last_decision_stands_even_within_one_instant
    model: provenance
    given:
      - input: ref('stg_versions')
        rows: [{version_id: 1, document_id: a}, {version_id: 2, document_id: a}]
      - input: ref('stg_documents')
        rows: [{document_id: a, source_id: forum}]
      - input: ref('stg_sources')
        rows: [{source_id: forum}]
      - input: ref('stg_decisions')
        rows:
          - {decision_id: 2, version_id: 1, decided_by: operator, decided_at: 2026-05-04}
          - {decision_id: 1, version_id: 1, decided_by: system, decided_at: 2026-05-04}
      - {input: ref('int_versions_assessed'), rows: []}
      - input: ref('int_versions_served')
        rows: [{version_id: 1, is_served: true}]
    expect:
      rows:
        - {version_id: 1, source_id: forum, decided_by: operator, is_served: true}
        - {version_id: 2, source_id: forum, decided_by: null, is_served: false}
