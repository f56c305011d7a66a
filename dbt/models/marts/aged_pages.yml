models:
  - name: aged_pages
    description: >
      One row per served document that has aged: a verified source contradicts it, it says that it is superseded, or the
      date that it gives for its review has passed.
    config:
      contract: {enforced: true}
    data_tests:
      - grain:
          arguments: {columns: [document_id]}
    columns:
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: document_id, data_type: varchar, description: '{{ doc("document_id") }}'}
      - {name: version_id, data_type: bigint, description: The version in service.}
      - {name: is_contradicted, data_type: boolean, description: It has a contradicted claim that no operator let stand.}
      - {name: is_superseded, data_type: boolean, description: It says that it is superseded or obsolete.}
      - {name: review_due_on, data_type: date, description: "The date that it gives for its review, if any."}
      - {name: is_overdue, data_type: boolean, description: That date has passed.}
      - {name: as_of, data_type: timestamp, description: '{{ doc("as_of") }}'}

unit_tests:
  - name: a_page_is_overdue_from_the_day_after_its_date
    model: aged_pages
    given:
      - input: ref('stg_snapshot')
        rows: [{as_of: "2026-05-20 09:00:00", time_zone: UTC}]
      - input: ref('stg_documents')
        rows: [{document_id: late}, {document_id: today}, {document_id: old}]
      - input: ref('stg_served')
        rows:
          - {document_id: late, review_due_on: 2026-05-19, is_contradicted: false, is_superseded: false}
          - {document_id: today, review_due_on: 2026-05-20, is_contradicted: false, is_superseded: false}
          - {document_id: old, is_contradicted: false, is_superseded: true}
    expect:
      rows:
        - {document_id: late, is_overdue: true}
        - {document_id: old, is_overdue: false}
