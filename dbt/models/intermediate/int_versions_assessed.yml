models:
  - name: int_versions_assessed
    description: One row per version that has been through a stage, with what stages 1 to 4 found.
    data_tests:
      - grain:
          arguments: {columns: [version_id]}
    columns:
      - {name: version_id, description: '{{ doc("version_id") }}'}
      - {name: allow_list_outcome, description: "passed, flagged or error; null before the stage."}
      - {name: sanitise_outcome, description: "passed, flagged or error; null before the stage."}
      - {name: bias_outcome, description: "passed, flagged or error; null before the stage."}
      - {name: fact_check_outcome, description: "passed, flagged or error; null before the stage."}
      - {name: bias_score, description: "Overall bias from 0 to 1; null if unassessed."}
      - {name: fact_check_confidence, description: The mean confidence of the claims that have one.}
      - {name: finding_count, description: Findings of all stages.}
      - {name: claim_count, description: Claims that were checked.}
      - {name: contradicted_claim_count, description: Claims with more sources against than for.}

unit_tests:
  - name: unverifiable_claims_do_not_lower_confidence
    model: int_versions_assessed
    given:
      - input: ref('stg_stage_results')
        rows:
          - {version_id: 1, stage: bias, outcome: passed, bias_score: 0.25}
          - {version_id: 1, stage: fact_check, outcome: flagged}
          - {version_id: 2, stage: fact_check, outcome: passed}
      - input: ref('stg_findings')
        rows: [{version_id: 1}, {version_id: 1}]
      - input: ref('stg_claims')
        rows:
          - {version_id: 1, verdict: supported, confidence: 1}
          - {version_id: 1, verdict: contradicted, confidence: 0}
          - {version_id: 1, verdict: unverifiable}
          - {version_id: 2, verdict: unverifiable}
    expect:
      rows:
        - {version_id: 1, bias_score: 0.25, fact_check_confidence: 0.5, claim_count: 3, finding_count: 2}
        - {version_id: 2, bias_score: null, fact_check_confidence: null, claim_count: 1, finding_count: 0}
