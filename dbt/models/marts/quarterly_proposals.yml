models:
  - name: quarterly_proposals
    description: >
      One row per enabled source for which the rules propose something, given its row of `source_quarters`. The first
      rule that applies wins: prune, demote, end probation, promote. `vouch report quarterly` leaves out what an
      operator has dismissed, and promotions that the catalogue would refuse.
    config:
      contract: {enforced: true}
    data_tests:
      - grain:
          arguments: {columns: [source_id]}
      - holds:
          name: only_standard_sources_are_promoted
          arguments: {condition: "proposed_action != 'promote' or tier = 'standard'"}
    columns:
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: proposed_action, data_type: varchar, description: "prune, demote, end_probation or promote."}
      - {name: tier, data_type: varchar, description: Its tier now.}
      - {name: new_tier, data_type: varchar, description: The tier that it would get; null if it keeps its own.}
      - name: reasons
        data_type: varchar
        description: >
          Codes with spaces between: unreliable, down, injections, contradictions, rejections, bias_drift and flags; or
          probation_served; or steady.
      - name: needs_https
        data_type: boolean
        description: True for a promotion of a source that is read over plain HTTP.
      - name: dismissal_days
        data_type: integer
        description: "How long a dismissal lasts, unless a new reason appears."
      - {name: as_of, data_type: timestamp, description: '{{ doc("as_of") }}'}

unit_tests:
  - name: pruning_takes_a_low_rate_and_lasting_trouble
    model: quarterly_proposals
    given:
      - input: ref('source_quarters')
        format: csv
        rows: |
          source_id,tier,is_enabled,has_history,fetch_success_rate,failure_count,trouble_days,down_days,injection_count,version_count
          flaky,verified,true,true,0.79,19,80,0,0,5
          dead,standard,true,true,0.5,45,44,44,0,5
          at_the_line,verified,true,true,0.8,18,80,0,0,5
          one_outage,verified,true,true,0.4,4,3,0,0,5
          two_blips,verified,true,true,0.6,2,30,0,0,5
          too_new,verified,true,false,0,20,19,19,0,5
          disabled,verified,false,true,0,90,89,89,0,5
          flaky_and_hostile,verified,true,true,0.5,45,80,0,3,5
    expect:
      format: csv
      rows: |
        source_id,proposed_action,new_tier,reasons
        flaky,prune,,unreliable
        dead,prune,,unreliable down
        flaky_and_hostile,prune,,unreliable injections

  - name: degraded_sources_go_down_one_tier
    model: quarterly_proposals
    given:
      - input: ref('source_quarters')
        format: csv
        rows: |
          source_id,tier,is_enabled,has_history,version_count,injection_count,contradicted_count,rejected_count,flag_count,quoted_count
          attacked_twice,verified,true,true,100,2,0,0,0,0
          attacked_once,verified,true,true,100,1,0,0,0,0
          its_one_page_attacked,verified,true,true,1,1,0,0,0,0
          often_wrong,standard,true,true,10,0,2,0,0,0
          seldom_wrong,standard,true,true,50,0,2,0,0,0
          wrong_once,standard,true,true,1,0,1,0,0,0
          rejected,standard,true,true,10,0,0,3,0,0
          bad_forum,untrusted,true,true,10,0,0,6,0,0
          flagged,verified,true,true,0,0,0,0,3,20
          much_quoted,verified,true,true,0,0,0,0,3,200
    expect:
      format: csv
      rows: |
        source_id,proposed_action,new_tier,reasons
        attacked_twice,demote,standard,injections
        its_one_page_attacked,demote,standard,injections
        often_wrong,demote,untrusted,contradictions
        rejected,demote,untrusted,rejections
        bad_forum,prune,,rejections
        flagged,demote,standard,flags

  - name: bias_drift_demotes_only_when_it_ends_in_bias
    model: quarterly_proposals
    given:
      - input: ref('source_quarters')
        format: csv
        rows: |
          source_id,tier,is_enabled,has_history,earlier_scored_count,late_scored_count,earlier_bias_score,late_bias_score
          turned,verified,true,true,6,3,0.2,0.6
          still_calm,verified,true,true,6,3,0.1,0.4
          always_so,verified,true,true,6,3,0.55,0.6
          two_pages,verified,true,true,6,2,0.2,0.9
    expect:
      rows: [{source_id: turned, proposed_action: demote, reasons: bias_drift}]

  - name: only_spotless_standard_sources_past_probation_are_promoted
    model: quarterly_proposals
    given:
      - input: ref('source_quarters')
        format: csv
        rows: |
          source_id,tier,kind,category,is_enabled,has_history,is_https,history_days,tier_days,fetch_success_rate,served_count,served_bias_score,injection_count,contradicted_count,rejected_count,flag_count,probation_until,is_probation_over
          steady,standard,feed,,true,true,true,84,84,1,5,0.2,0,0,0,0,,
          plain_http,standard,feed,,true,true,false,84,84,1,5,0.2,0,0,0,0,,
          verified,verified,feed,,true,true,true,84,84,1,5,0.2,0,0,0,0,,
          forum,untrusted,feed,,true,true,true,84,84,1,5,0.2,0,0,0,0,,
          newspaper,standard,feed,News,true,true,true,84,84,1,5,0.2,0,0,0,0,,
          own_notes,standard,folder,,true,true,false,84,84,1,5,0.2,0,0,0,0,,
          young,standard,feed,,true,true,true,40,84,1,5,0.2,0,0,0,0,,
          just_demoted,standard,feed,,true,true,true,300,20,1,5,0.2,0,0,0,0,,
          shaky,standard,feed,,true,true,true,84,84,0.9,5,0.2,0,0,0,0,,
          empty,standard,feed,,true,true,true,84,84,1,0,,0,0,0,0,,
          slanted,standard,feed,,true,true,true,84,84,1,5,0.6,0,0,0,0,,
          flagged_once,standard,feed,,true,true,true,84,84,1,5,0.2,0,0,0,1,,
          on_probation,standard,feed,,true,true,true,84,84,1,5,0.2,0,0,0,0,2026-07-09,false
          served_its_time,standard,feed,,true,true,true,84,84,1,5,0.2,0,0,0,0,2026-05-01,true
          down_on_probation,standard,feed,,true,true,true,84,84,0.7,5,0.2,0,0,0,0,2026-05-01,true
    expect:
      format: csv
      rows: |
        source_id,proposed_action,new_tier,needs_https
        steady,promote,verified,false
        plain_http,promote,verified,true
        served_its_time,end_probation,,false
