models:
  - name: stg_snapshot
    description: The export itself, in exactly one row.
    data_tests:
      - grain:
          arguments: {columns: [as_of]}
    columns:
      - {name: as_of, description: '{{ doc("as_of") }}'}
      - {name: time_zone, description: "The workspace's IANA zone, in which calendar days are counted."}
      - {name: bias_threshold, description: "The setting of that name, above which vetting counts a text as biased."}
