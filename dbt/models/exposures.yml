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
      - ref('stage_times')
      - ref('flags_by_kind')
      - ref('sources_by_pillar')

  - name: monthly_review
    label: Monthly review
    type: analysis
    maturity: high
    description: The monthly look at bias across the base, bias drift by source, and topics that rest on few sources.
    owner:
      name: Vouch's operators
    depends_on:
      - ref('base_bias')
      - ref('bias_drift')
      - ref('topic_diversity')

  - name: quarterly
    label: Quarterly review
    type: dashboard
    maturity: high
    description: The dashboard's Quarterly page and `vouch report quarterly`, where operators apply or dismiss proposals.
    owner:
      name: Vouch's operators
    depends_on:
      - ref('quarterly_gaps')
      - ref('quarterly_proposals')
      - ref('source_quarters')
      - ref('untrusted_admissions')
