# docker compose -f deploy/compose.yaml up --build --scale worker=8
name: elicit

x-elicit: &elicit
  image: elicit
  pull_policy: never
  restart: unless-stopped

services:
  # Runs once, and hands each role only its own keys.
  credentials:
    <<: *elicit
    # One service builds the image for all: several that build one tag race to export it.
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    pull_policy: build
    restart: "no"
    user: root
    entrypoint: [sh, -ec]
    command:
      - |
        [ -e /credentials/nats-server.conf ] || elicit credentials /credentials --host nats
        install -o elicit -m 400 /credentials/coordinator.json /coordinator/
        install -o elicit -m 400 /credentials/worker.json /worker/
    volumes:
      - broker-credentials:/credentials
      - coordinator-credentials:/coordinator
      - worker-credentials:/worker

  nats:
    image: nats:2.14-alpine
    command: [--config, /credentials/nats-server.conf, --store_dir, /data]
    restart: unless-stopped
    depends_on:
      credentials: {condition: service_completed_successfully}
    ports: ["127.0.0.1:4222:4222"]
    volumes:
      - broker-credentials:/credentials:ro
      - log:/data

  coordinator:
    <<: *elicit
    command: [serve, --http, "0.0.0.0:8080", --metrics, "0.0.0.0:9464", --url, "http://localhost:8080", --log-format, json]
    environment:
      ELICIT_NATS: tls://nats:4222
      ELICIT_PLAIN_HTTP: "true" # The network is Compose's own, and ports are published on loopback only.
      ELICIT_CREDENTIALS: /credentials/coordinator.json
    depends_on: [nats]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 5s
    ports: ["127.0.0.1:8080:8080"]
    volumes:
      - coordinator-credentials:/credentials:ro
      - coordinator:/data

  # These score tables for any session. A worker with an oracle is a copy of this service,
  # with --session and --oracle-cmd added.
  worker:
    <<: *elicit
    command: [worker, --metrics, "0.0.0.0:9464", --log-format, json]
    environment:
      ELICIT_NATS: tls://nats:4222
      ELICIT_PLAIN_HTTP: "true"
      ELICIT_CREDENTIALS: /credentials/worker.json
    depends_on: [nats]
    deploy: {replicas: 2}
    volumes:
      - worker-credentials:/credentials:ro

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      # Anybody on this machine may look. There is no administrator, and so no default password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/elicit.json
    depends_on: [prometheus]
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro

volumes:
  broker-credentials:
  coordinator-credentials:
  worker-credentials:
  coordinator:
  log:
  prometheus:
