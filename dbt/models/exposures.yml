exposures:
  - name: health
    label: Health
    type: dashboard
    maturity: high
    description: The dashboard's Health page and `vouch health`, which show these marts as they are.
    owner:
      name: Vouch's operators
    depends_on:
      - ref('daily_fetches')
      - ref('funnel_versions')
      - ref('source_health')
      - ref('targets')
      - ref('validation_funnel')
