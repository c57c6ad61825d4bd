# The image of the compose file's Dagster services.
FROM python:3.12.11-slim-bookworm
COPY . /source
RUN pip install --no-cache-dir /source \
 && useradd --create-home rttp \
 && install -d -o rttp /state /state/dagster \
 && install -o rttp /source/dagster_project/dagster.yaml /state/dagster/
USER rttp
ENV RTTP_HOME=/state DAGSTER_HOME=/state/dagster HF_HOME=/state/models
WORKDIR /project
