models:
  - name: stg_saves
    description: One row per calendar day and door on which a turn was saved to its asker's memory.
    data_tests:
      - grain:
          arguments: {columns: [saved_on, door]}
    columns:
      - {name: saved_on, description: "The day, in the workspace's time zone."}
      - {name: door, description: '{{ doc("door") }}'}
      - {name: saved_count, description: "Turns saved, including any forgotten since."}
