# Vouch on several machines: see docs/cluster.md. `make .env` writes the secrets, and vouch.env takes your settings.
# `make test-cluster` runs these commands, settings and health checks, so keep each port spelled out.
name: vouch

# Unlike Docker's default driver, this one rotates its files.
x-logs: &logs {driver: local}

x-vouch: &vouch
  image: vouch:local
  pull_policy: never
  init: true
  restart: unless-stopped
  logging: *logs
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: [{path: vouch.env, required: false}]
  # Only a cache of downloads. No service reads anything else that another wrote to its disk.
  volumes: ["models:/models"]
  depends_on:
    init: {condition: service_completed_successfully}

x-vouch-settings: &vouch-settings
  VOUCH_DATABASE_URL: postgresql://vouch:${VOUCH_DB_PASSWORD:?run make .env}@postgres:5432/vouch
  VOUCH_BLOB_URL: s3://vouch
  VOUCH_EMBEDDING_WORKERS: ${WORKERS:-2}
  AWS_ENDPOINT_URL: http://s3:8333
  AWS_DEFAULT_REGION: us-east-1
  AWS_ACCESS_KEY_ID: vouch
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?run make .env}
  # The services reach each other directly, whatever proxy is set. NO_PROXY in .env adds hosts.
  NO_PROXY: &direct airflow,s3,localhost,127.0.0.1,${NO_PROXY:-}
  no_proxy: *direct
  DO_NOT_TRACK: "1"
  SCARF_ANALYTICS: "false"

x-airflow-settings: &airflow-settings
  <<: *vouch-settings
  AIRFLOW__CORE__EXECUTOR: CeleryExecutor
  AIRFLOW__CORE__DAGS_FOLDER: /opt/vouch/dags
  AIRFLOW__CORE__LOAD_EXAMPLES: "false"
  AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION: "false"
  AIRFLOW__CORE__MAX_MAP_LENGTH: "100000"
  AIRFLOW__CORE__HOSTNAME_CALLABLE: socket.gethostname
  AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://airflow:8080/execution/
  AIRFLOW__CORE__FERNET_KEY: ${AIRFLOW_FERNET_KEY:?run make .env}
  AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS: admin:admin
  AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: /data/passwords.json
  AIRFLOW__API__INSTANCE_NAME: Vouch
  AIRFLOW__API__SECRET_KEY: ${AIRFLOW_SECRET_KEY:?run make .env}
  AIRFLOW__API_AUTH__JWT_SECRET: ${AIRFLOW_JWT_SECRET:?run make .env}
  AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg://airflow:${AIRFLOW_DB_PASSWORD:?run make .env}@postgres:5432/airflow
  AIRFLOW__DATABASE__SQL_ALCHEMY_CONN_ASYNC: postgresql+psycopg_async://airflow:${AIRFLOW_DB_PASSWORD}@postgres:5432/airflow
  AIRFLOW__CELERY__BROKER_URL: redis://:${REDIS_PASSWORD:?run make .env}@redis:6379/0
  AIRFLOW__CELERY__WORKER_CONCURRENCY: "5"
  # Each task is a fork of its worker. Unless these are loaded there, every gate spends seconds on imports.
  AIRFLOW__CELERY__EXTRA_CELERY_CONFIG: '{"include": ["great_expectations", "s3fs", "vouch.pipeline.tasks", "vouch.intake.fetcher", "vouch.vetting.dry_run"]}'
  # Longer than any task may run, or Redis would hand a running task to a second worker.
  AIRFLOW__CELERY_BROKER_TRANSPORT_OPTIONS__VISIBILITY_TIMEOUT: "86400"
  # A lost worker's task is tried again after this many seconds of silence.
  AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT: ${LOST_WORKER_S:-90}
  AIRFLOW__SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME: "0.5"
  AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL: "300"
  AIRFLOW__LOGGING__LOGGING_CONFIG_CLASS: vouch_task_logs.LOGGING_CONFIG
  # Models keep every core busy, and Airflow's defaults take a slow answer for a failure.
  AIRFLOW__WORKERS__EXECUTION_API_TIMEOUT: "60"
  AIRFLOW__CELERY__OPERATION_TIMEOUT: "30"
  AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT: "120"
  AIRFLOW__DAG_PROCESSOR__DAG_FILE_PROCESSOR_TIMEOUT: "180"

x-check: &check
  interval: 30s
  timeout: 30s
  retries: 5
  start_period: 2m
  start_interval: 5s

x-get: &get import sys, urllib.request; urllib.request.urlopen(sys.argv[1], timeout=20)

services:
  postgres:
    image: pgvector/pgvector:0.8.7-pg18
    command: [postgres, -c, max_connections=300, -c, shared_buffers=1GB, -c, maintenance_work_mem=512MB]
    user: postgres
    restart: unless-stopped
    logging: *logs
    shm_size: 1gb
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run make .env}
      VOUCH_DB_PASSWORD: ${VOUCH_DB_PASSWORD}
      AIRFLOW_DB_PASSWORD: ${AIRFLOW_DB_PASSWORD}
    configs: [{source: databases, target: /docker-entrypoint-initdb.d/databases.sql}]
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      <<: *check
      # Over TCP, which the server opens only once the databases have been made.
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432]

  redis:
    image: redis:8.8
    command: [sh, -c, 'exec redis-server --bind 0.0.0.0 --port 6379 --appendonly yes --requirepass "$$REDISCLI_AUTH"']
    user: redis
    restart: unless-stopped
    logging: *logs
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: ["redis:/data"]
    healthcheck:
      <<: *check
      test: [CMD-SHELL, redis-cli -p 6379 ping | grep -q PONG]

  s3:
    image: chrislusf/seaweedfs:4.18
    # Only the S3 gateway checks keys, so SeaweedFS's other servers stay on the container's loopback.
    command: [server, -dir=/data, -ip=127.0.0.1, -s3, -s3.ip.bind=0.0.0.0, -s3.port=8333, -s3.port.iceberg=0,
              -volume.max=0, -master.volumeSizeLimitMB=256, -master.volumePreallocate=false,
              -master.electionTimeout=1s, -master.telemetry=false]
    restart: unless-stopped
    logging: *logs
    environment:
      AWS_ACCESS_KEY_ID: vouch
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY}
    volumes: ["s3:/data"]
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]

  init:
    <<: *vouch
    # Here alone: services that build one tag at the same time fail with "image already exists".
    build: .
    command: [sh, -c, airflow db migrate && vouch init]
    restart: "no"
    environment: *airflow-settings
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
      s3: {condition: service_healthy}

  airflow:
    <<: *vouch
    command:
      - sh
      - -c
      - >-
        printf '{"admin": "%s"}' "$$AIRFLOW_PASSWORD" > /data/passwords.json &&
        exec airflow api-server --host 0.0.0.0 --port 8080
    environment:
      <<: *airflow-settings
      AIRFLOW_PASSWORD: ${AIRFLOW_PASSWORD:?run make .env}
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, *get, "http://127.0.0.1:8080/execution/health"]

  dag-processor:
    <<: *vouch
    command: [airflow, dag-processor]
    environment: *airflow-settings
    healthcheck:
      <<: *check
      test: [CMD, airflow, jobs, check, --job-type, DagProcessorJob, --local]

  scheduler:
    <<: *vouch
    command: [airflow, scheduler, --skip-serve-logs]
    environment: *airflow-settings
    depends_on:
      airflow: {condition: service_healthy}
    healthcheck:
      <<: *check
      test: [CMD, airflow, jobs, check, --job-type, SchedulerJob, --local]

  worker:
    <<: *vouch
    command: [sh, -c, 'exec airflow celery worker --skip-serve-logs --celery-hostname "$$HOSTNAME"']
    environment: *airflow-settings
    deploy: {replicas: "${WORKERS:-2}"}
    # Time for a task to end. One that is cut off resumes on another worker.
    stop_grace_period: 2m
    healthcheck:
      <<: *check
      test:
        - CMD-SHELL
        - celery --broker "$$AIRFLOW__CELERY__BROKER_URL" inspect ping --timeout 10 --destination "celery@$$HOSTNAME"

  api:
    <<: *vouch
    command: [vouch, serve, --host, 0.0.0.0, --port, "8000"]
    environment: *vouch-settings
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, *get, "http://127.0.0.1:8000/healthz"]

  dashboard:
    <<: *vouch
    command: [vouch, dashboard, --host, 0.0.0.0, --port, "8501"]
    environment:
      <<: *vouch-settings
      VOUCH_AIRFLOW_URL: http://airflow:8080
      VOUCH_AIRFLOW_PASSWORD: ${AIRFLOW_PASSWORD:?run make .env}
    ports: ["127.0.0.1:8501:8501"]
    volumes: ["models:/models", "operators:/data"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, *get, "http://127.0.0.1:8501/_stcore/health"]

configs:
  databases:
    content: |
      \getenv vouch_password VOUCH_DB_PASSWORD
      \getenv airflow_password AIRFLOW_DB_PASSWORD
      create role vouch login password :'vouch_password';
      create role airflow login password :'airflow_password';
      create database vouch owner vouch;
      create database airflow owner airflow;
      revoke connect on database vouch, airflow from public;
      \connect vouch
      create extension if not exists vector;

volumes:
  postgres:
  redis:
  s3:
  models:
  operators:
