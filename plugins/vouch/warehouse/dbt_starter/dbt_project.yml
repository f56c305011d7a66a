# Vouch's own project is the package `vouch`, linked into dbt_packages/ at each build, so it follows every upgrade.
name: team
profile: vouch

# Any of Vouch's thresholds can be set here. The shipped marts, and so Health, then use your value.
vars: {}
#  max_review_items_per_week: 10

models:
  team:
    # Models outside marts/ are building blocks, and stay off the dashboard.
    +schema: team
    +materialized: view
    marts:
      +schema: null
      +materialized: table

# They check Vouch's rules at the default thresholds, which may not be yours.
unit_tests:
  vouch:
    +enabled: false
