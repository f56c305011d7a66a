exposures:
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
