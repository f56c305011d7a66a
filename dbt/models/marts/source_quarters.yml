models:
  - name: source_quarters
    description: >
      One row per source in the catalogue: its record over the last `quarter_days`, which is the evidence for
      `quarterly_proposals`. Outages of our own count against no source. Fetches count from the last change of address
      or enabling, and faults from the last change of tier.
    config:
      contract: {enforced: true}
    data_tests:
      - grain:
          arguments: {columns: [source_id]}
      - holds:
          name: a_quarters_faults_never_exceed_their_whole
          arguments:
            condition: >
              failure_count <= fetch_count and injection_count + contradicted_count + rejected_count <= version_count
    columns:
      - {name: source_id, data_type: varchar, description: '{{ doc("source_id") }}'}
      - {name: kind, data_type: varchar, description: "page, feed, sitemap, site, arxiv, folder, git or confluence."}
      - {name: tier, data_type: varchar, description: '{{ doc("tier") }}'}
      - {name: category, data_type: varchar, description: Its category in the catalogue.}
      - {name: is_enabled, data_type: boolean, description: False if it is disabled or blocked.}
      - {name: is_https, data_type: boolean, description: True if its address starts with https.}
      - {name: probation_until, data_type: date, description: The last day of its probation; null if it has none.}
      - {name: is_probation_over, data_type: boolean, description: True once that day has come.}
      - {name: history_days, data_type: bigint, description: '{{ doc("history_days") }}'}
      - {name: fetch_day_count, data_type: bigint, description: '{{ doc("fetch_day_count") }}'}
      - {name: fetch_count, data_type: bigint, description: Fetches in the quarter.}
      - {name: failure_count, data_type: bigint, description: Those that read nothing.}
      - {name: trouble_days, data_type: bigint, description: Days from the first of those to the last.}
      - name: down_days
        data_type: bigint
        description: Days over which every fetch since the last success has failed.
      - {name: fetch_success_rate, data_type: double, description: The share of fetches that worked; null with none.}
      - {name: last_cause, data_type: varchar, description: The code of the quarter's last failure.}
      - {name: version_count, data_type: bigint, description: Versions that arrived.}
      - {name: injection_count, data_type: bigint, description: '{{ doc("injection_count") }}'}
      - {name: contradicted_count, data_type: bigint, description: '{{ doc("contradicted_count") }}'}
      - {name: rejected_count, data_type: bigint, description: '{{ doc("rejected_count") }}'}
      - {name: earlier_scored_count, data_type: bigint, description: Versions behind `earlier_bias_score`.}
      - {name: late_scored_count, data_type: bigint, description: Versions behind `late_bias_score`.}
      - {name: earlier_bias_score, data_type: double, description: '{{ doc("earlier_bias_score") }}'}
      - {name: late_bias_score, data_type: double, description: '{{ doc("late_bias_score") }}'}
      - {name: flag_count, data_type: bigint, description: Flags on answers that cited it.}
      - {name: tier_days, data_type: bigint, description: Days for which it has had its tier.}
      - {name: served_count, data_type: bigint, description: Documents in service.}
      - {name: served_bias_score, data_type: double, description: Their mean overall bias.}
      - {name: article_count, data_type: bigint, description: Wiki articles that cite one of them.}
      - {name: quoted_count, data_type: bigint, description: Times that an answer quoted the source.}
      - {name: sole_topic_ids, data_type: varchar, description: '{{ doc("sole_topic_ids") }}'}
      - name: has_history
        data_type: boolean
        description: True if it has been fetched often and long enough to be judged.
      - {name: window_days, data_type: integer, description: The length of the quarter.}
      - {name: as_of, data_type: timestamp, description: '{{ doc("as_of") }}'}

unit_tests:
  - name: history_takes_both_time_and_fetches
    model: source_quarters
    given:
      - input: ref('stg_snapshot')
        rows: [{as_of: 2026-06-30, time_zone: UTC}]
      - input: ref('stg_sources')
        format: csv
        rows: |
          source_id,kind,is_listed,probation_until
          weekly,page,true,2026-06-30
          ten_days,page,true,2026-07-01
          new_monthly,page,true,
          old_monthly,page,true,
          once,page,true,
          never,page,true,
          deleted,page,false,
      - input: ref('int_quarter_fetches')
        format: csv
        rows: |
          source_id,history_days,fetch_day_count,fetch_count,failure_count
          weekly,28,5,5,1
          ten_days,9,10,10,10
          new_monthly,61,3,3,0
          old_monthly,150,6,3,0
          once,0,1,1,0
      - input: ref('int_quarter_faults')
        rows: &each_source
          - {source_id: weekly}
          - {source_id: ten_days}
          - {source_id: new_monthly}
          - {source_id: old_monthly}
          - {source_id: once}
          - {source_id: never}
          - {source_id: deleted}
      - input: ref('int_quarter_reliance')
        rows: *each_source
    expect:
      format: csv
      rows: |
        source_id,has_history,fetch_success_rate,is_probation_over
        weekly,true,0.8,true
        ten_days,false,0,false
        new_monthly,false,1,
        old_monthly,true,1,
        once,false,1,
        never,false,,
