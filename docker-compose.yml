# Neo4j and Dagster for the project in ./project (or $RTTP_PROJECT). See docs/operating.md.
name: rttp

x-rttp: &rttp
  build: .
  restart: unless-stopped
  init: true

x-dagster: &dagster
  <<: *rttp
  environment:
    NEO4J_URI: bolt://neo4j:7687
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD, 8 characters or more}
    NEO4J_BROWSER_URL: http://localhost:7474/browser/
    OPENALEX_API_KEY:
    SEMANTIC_SCHOLAR_API_KEY:
  volumes:
    - state:/state
    - ${RTTP_PROJECT:-./project}:/project:ro

services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    ports: ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    volumes: ["graph:/data"]
    # The image turns every NEO4J_* variable into a setting, so client variables must stay out.
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD, 8 characters or more}
      NEO4J_server_memory_heap_max__size: 2500m
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_browser_post__connect__cmd: >-
        config autoComplete: false; style http://localhost:8001/style.grass;
        play http://localhost:8001/guide.html
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:;
        connect-src 'self' ws://localhost:7687 ws://127.0.0.1:7687 http://localhost:8001;
        frame-ancestors 'none'
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://127.0.0.1:7474"]
      interval: 10s
      start_period: 2m

  guide:
    <<: *rttp
    command: ["python", "-m", "rttp_graph.graph.guide", "--host", "0.0.0.0", "--port", "8001"]
    ports: ["127.0.0.1:8001:8001"]
    healthcheck:
      test: ["CMD", "python", "-c", "import httpx; httpx.get('http://127.0.0.1:8001/guide.html').raise_for_status()"]

  webserver:
    <<: *dagster
    command: ["dagster-webserver", "-m", "dagster_project.definitions", "--host", "0.0.0.0", "--port", "3000"]
    ports: ["127.0.0.1:3000:3000"]
    depends_on:
      neo4j: { condition: service_healthy }
    healthcheck:
      test: ["CMD", "python", "-c", "import httpx; httpx.get('http://127.0.0.1:3000/server_info').raise_for_status()"]
      interval: 10s
      start_period: 2m

  daemon:
    <<: *dagster
    command: ["dagster-daemon", "run", "-m", "dagster_project.definitions"]
    # After the webserver, which creates the history's tables.
    depends_on:
      webserver: { condition: service_healthy }
    healthcheck:
      test: ["CMD", "dagster-daemon", "liveness-check"]
      interval: 1m
      start_period: 2m

volumes:
  graph:
  state:
