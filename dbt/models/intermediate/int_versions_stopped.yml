models:
  - name: int_versions_stopped
    description: >
      One row per version that the system held or rejected, with what came of that.
    data_tests:
      - grain:
          arguments: {columns: [version_id]}
    columns:
      - {name: version_id, description: '{{ doc("version_id") }}'}
      - {name: source_id, description: '{{ doc("source_id") }}'}
      - {name: document_id, description: '{{ doc("document_id") }}'}
      - {name: tier, description: '{{ doc("tier") }}'}
      - {name: stopped_with, description: hold or reject.}
      - {name: reason, description: Why it was first stopped.}
      - {name: stopped_at, description: When it was first stopped.}
      - {name: fate, description: '{{ doc("stop_fate") }}'}
      - {name: reviewed_at, description: When an operator made the decision in force; null if none has.}

unit_tests:
  - name: a_stop_ends_as_its_last_decision_says
    model: int_versions_stopped
    given:
      - input: ref('stg_documents')
        rows: [{document_id: a, state: active}]
      - input: ref('stg_versions')
        format: csv
        rows: |
          version_id,document_id,status,replaced_at
          1,a,withdrawn,
          2,a,held,
          3,a,admitted,
          4,a,held,2026-05-03
          5,a,rejected,
      - input: ref('stg_decisions')
        format: csv
        rows: |
          decision_id,version_id,outcome,reason,decided_by,decided_at
          1,1,reject,injection,system,2026-05-01
          2,1,admit,,operator,2026-05-02
          3,1,withdraw,operator,operator,2026-05-03
          4,2,hold,bias,system,2026-05-01
          5,2,admit,,operator,2026-05-02
          6,2,hold,bias,operator,2026-05-03
          7,3,hold,contradicted,system,2026-05-01
          8,3,admit,,system,2026-05-02
          9,4,hold,untrusted,system,2026-05-01
          10,5,admit,,system,2026-05-01
          11,5,reject,operator,operator,2026-05-02
    expect:
      format: csv
      rows: |
        version_id,reason,fate,reviewed_at
        1,injection,approved,2026-05-02
        2,bias,waiting,
        3,contradicted,released,
        4,untrusted,lapsed,
