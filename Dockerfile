# The image of every Vouch and Airflow service in docker-compose.yml.
FROM python:3.11-slim-bookworm AS build

RUN python -m venv /opt/vouch/venv
ENV PATH=/opt/vouch/venv/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /src
COPY requirements.lock .
# PyPI's torch brings gigabytes of CUDA. For a GPU, leave this line out.
RUN pip install --no-deps "$(grep '^torch==' requirements.lock)" --index-url https://download.pytorch.org/whl/cpu
COPY . .
RUN pip install --constraint requirements.lock '.[cluster]'

FROM python:3.11-slim-bookworm

RUN apt-get update && apt-get install -y --no-install-recommends git openssh-client && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 50000 --create-home vouch && install -d -o vouch -g vouch -m 700 /data /models
COPY --from=build /opt/vouch/venv /opt/vouch/venv
COPY --chmod=755 dags /opt/vouch/dags
ENV PATH=/opt/vouch/venv/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    VOUCH_HOME=/data/vouch \
    AIRFLOW_HOME=/data/airflow \
    VOUCH_MODEL_CACHE=/models/prepared \
    HF_HOME=/models/hub
USER 50000
WORKDIR /data
CMD ["vouch", "--help"]
