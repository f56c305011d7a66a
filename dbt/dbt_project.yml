name: vouch
profile: vouch
require-dbt-version: [">=1.11.0", "<2.0.0"]

flags:
  send_anonymous_usage_stats: false

# Every threshold that a metric uses. A team's project overrides them under its own `vars:`.
vars:
  days_between_fetches: {daily: 1, weekly: 7, monthly: 30}
  fresh_within_periods: 2  # How many of those periods a document stays fresh for.
  health_window_days: 30  # For the fetch and pass rates.
  funnel_windows_days: [1, 7, 30]
  # The targets. The first and fourth are also the limits of `flaky` and `stale`.
  min_fetch_success_rate: 0.95
  min_verified_pass_rate: 0.95
  max_review_items_per_week: 5
  min_fresh_share: 0.9
  max_vetting_s_per_version: 1
  # The pillars that should each have a source.
  pillars: [logos, ethos, pathos]
  # Bias drift: the two periods compared, the versions that each needs, and the change that counts.
  drift_recent_days: 30
  drift_baseline_days: 180
  min_drift_versions: 3
  max_bias_drift: 0.15
  min_sources_per_topic: 5
  use_window_days: 90  # For source_use and topic_gaps.
  # The quarterly review.
  quarter_days: 90
  min_history_days: 28
  min_history_fetch_days: 5
  prune_under_fetch_success: 0.8
  min_prune_failures: 3
  min_prune_trouble_days: 14
  min_fault_versions: 2
  min_fault_share: 0.2
  min_demotion_bias_score: 0.5
  min_demotion_flags: 3
  min_demotion_flag_share: 0.1
  min_promotion_days: 60
  min_promotion_fetch_success: 0.95
  max_promotion_bias_score: 0.5
  never_promoted_categories: [forum, blog, social, marketing, news, opinion]
  min_gap_questions: 3
  dismissal_days: 365

models:
  vouch:
    staging:
      +schema: staging
      +materialized: view
    intermediate:
      +schema: intermediate
      +materialized: view
    # Tables, so that the warehouse in service does not change when the next export lands.
    marts:
      +materialized: table
      +access: public

data_tests:
  vouch:
    # The store's own keys already hold these, so a publish saves the time. `vouch dbt build` runs them.
    staging:
      +tags: [held_by_the_store]
