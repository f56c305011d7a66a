models:
  - name: review_burden
    description: >
      One row per week, source and reason for holding: how much operators were asked, and what they made of it. Where
      nearly all is approved, the holds may be false alarms.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Review items each week
          x: week_began_on
          y: item_count
          by: reason
    data_tests:
      - grain:
          arguments: {columns: [week_began_on, source_id, reason]}
      - holds:
          name: every_hold_is_accounted_for
          arguments:
            condition: held_count = approved_count + rejected_count + released_count + lapsed_count + waiting_count
    columns:
      - {name: week_began_on, data_type: date, description: The Monday of the week in which it was held.}
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: reason, data_type: varchar, description: Why it was held.}
      - name: item_count
        data_type: bigint
        description: "Documents held. A document is one item, however often it changes."
      - {name: held_count, data_type: bigint, description: Versions held.}
      - {name: approved_count, data_type: bigint, description: Those that an operator approved.}
      - {name: rejected_count, data_type: bigint, description: Those that were rejected.}
      - {name: released_count, data_type: bigint, description: Those that the system admitted once the cause had gone.}
      - {name: lapsed_count, data_type: bigint, description: Those replaced or removed before anyone decided.}
      - {name: waiting_count, data_type: bigint, description: Those still in the queue.}
      - name: median_wait_hours
        data_type: double
        description: From the hold to an operator's decision; null with none.

unit_tests:
  - name: a_document_held_twice_in_a_week_is_one_item
    model: review_burden
    given:
      - input: ref('stg_snapshot')
        rows: [{as_of: 2026-05-20, time_zone: UTC}]
      - input: ref('int_versions_stopped')
        format: csv
        rows: |
          document_id,stopped_with,stopped_at,fate,reviewed_at
          a,hold,2026-05-11,lapsed,
          a,hold,2026-05-17,approved,2026-05-19
          b,hold,2026-05-18,waiting,
          c,reject,2026-05-18,rejected,
    expect:
      rows:
        - {week_began_on: 2026-05-11, item_count: 1, held_count: 2, median_wait_hours: 48}
        - {week_began_on: 2026-05-18, item_count: 1, held_count: 1, median_wait_hours: null}
