models:
  - name: int_version_progress
    description: One row per version, with how far it got through the five stages and into service.
    data_tests:
      - grain:
          arguments: {columns: [version_id]}
    columns:
      - {name: version_id, description: '{{ doc("version_id") }}'}
      - {name: source_id, description: '{{ doc("source_id") }}'}
      - {name: document_id, description: '{{ doc("document_id") }}'}
      - {name: fetched_at, description: When the version arrived.}
      - {name: last_step_number, description: "The last step that it entered: 1 to 5 are the stages, 6 is service."}
      - {name: fate, description: "What happened at that step: passed, held, rejected or waiting."}

unit_tests:
  - name: a_version_stops_at_the_stage_that_gave_the_reason
    model: int_version_progress
    given:
      - input: ref('stg_versions')
        rows:
          - {version_id: 1, document_id: a, status: admitted}
          - {version_id: 2, document_id: a, status: admitted}
          - {version_id: 3, document_id: a, status: rejected, reason: injection}
          - {version_id: 4, document_id: a, status: held, reason: unassessed}
          - {version_id: 5, document_id: a, status: held, reason: contradicted}
          - {version_id: 6, document_id: a, status: held, reason: untrusted}
          - {version_id: 7, document_id: a, status: undecided}
          - {version_id: 8, document_id: a, status: undecided, set_aside_by: allow_list}
          - {version_id: 9, document_id: a, status: withdrawn, reason: operator}
      - input: ref('stg_documents')
        rows: [{document_id: a}]
      - input: ref('int_versions_assessed')
        rows:
          - {version_id: 7, allow_list_outcome: passed, sanitise_outcome: error}
          - {version_id: 8, allow_list_outcome: passed}
      - input: ref('int_versions_served')
        rows: [{version_id: 1, first_served_at: 2026-05-04}, {version_id: 9, first_served_at: 2026-05-04}]
    expect:
      rows:
        - {version_id: 1, last_step_number: 6, fate: passed}
        - {version_id: 2, last_step_number: 6, fate: waiting}
        - {version_id: 3, last_step_number: 2, fate: rejected}
        - {version_id: 4, last_step_number: 3, fate: held}
        - {version_id: 5, last_step_number: 4, fate: held}
        - {version_id: 6, last_step_number: 5, fate: held}
        - {version_id: 7, last_step_number: 2, fate: waiting}
        - {version_id: 8, last_step_number: 1, fate: waiting}
        - {version_id: 9, last_step_number: 6, fate: passed}
