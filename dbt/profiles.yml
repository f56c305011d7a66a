# Vouch runs dbt in the workspace's warehouse/ folder, and names the file to build.
vouch:
  target: workspace
  outputs:
    workspace:
      type: duckdb
      path: "{{ env_var('VOUCH_WAREHOUSE', 'scratch.duckdb') }}"
      threads: 1
      keep_open: false
      config_options:
        autoinstall_known_extensions: false
