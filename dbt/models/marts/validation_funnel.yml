models:
  - name: validation_funnel
    description: >
      One row per window, source and step: what became of the versions that arrived in the window. A version stops at
      the stage that gave the reason for holding or rejecting it. Counts add up across sources, and not across windows.
    config:
      contract: {enforced: true}
      meta:
        chart:
          title: Versions at each step
          x: step
          y: [passed_count, held_count, rejected_count, waiting_count]
    data_tests:
      - grain:
          arguments: {columns: [window_days, source_id, step]}
      - holds:
          name: every_version_that_enters_a_step_is_accounted_for
          arguments: {condition: entered_count = passed_count + held_count + rejected_count + waiting_count}
    columns:
      - name: window_days
        data_type: integer
        description: "The window's length, from `funnel_windows_days`. It ends at the export."
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: step_number, data_type: integer, description: "The step's place, from 1 to 6."}
      - {name: step, data_type: varchar, description: "allow_list, sanitise, bias, fact_check, review or served."}
      - {name: entered_count, data_type: bigint, description: Versions that passed every step before it.}
      - {name: passed_count, data_type: bigint, description: "Versions that went on, an operator's approvals included."}
      - {name: held_count, data_type: bigint, description: Versions held for this step's reason.}
      - {name: rejected_count, data_type: bigint, description: Versions rejected or withdrawn for this step's reason.}
      - name: waiting_count
        data_type: bigint
        description: "Versions that the step has not finished, broke on or set aside."

unit_tests:
  - name: a_stopped_version_enters_no_later_step
    model: validation_funnel
    given:
      - input: ref('funnel_versions')
        rows:
          - {window_days: 1, source_id: news, last_step_number: 6, fate: passed}
          - {window_days: 1, source_id: news, last_step_number: 2, fate: rejected}
          - {window_days: 1, source_id: news, last_step_number: 4, fate: held}
    expect:
      rows:
        - {step: allow_list, entered_count: 3, passed_count: 3, held_count: 0, rejected_count: 0}
        - {step: sanitise, entered_count: 3, passed_count: 2, held_count: 0, rejected_count: 1}
        - {step: bias, entered_count: 2, passed_count: 2, held_count: 0, rejected_count: 0}
        - {step: fact_check, entered_count: 2, passed_count: 1, held_count: 1, rejected_count: 0}
        - {step: review, entered_count: 1, passed_count: 1, held_count: 0, rejected_count: 0}
        - {step: served, entered_count: 1, passed_count: 1, held_count: 0, rejected_count: 0}
