# Vouch runs dbt in the workspace's warehouse/ folder, and names the file to build.
vouch:
  target: workspace
  outputs:
    workspace:
      type: duckdb
      path: "{{ env_var('VOUCH_WAREHOUSE', 'scratch.duckdb') }}"
      # The time goes on templating in Python, which more threads do not shorten. DuckDB uses every core anyway.
      threads: 1
      # dbt has a process of its own, whose exit closes the file. Reopening it for each model is slow.
      keep_open: true
      config_options:
        autoinstall_known_extensions: false
        # So that a team's DuckDB 1.x clients open the file.
        storage_compatibility_version: v1.0.0
