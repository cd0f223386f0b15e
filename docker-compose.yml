# See docs/docker.md. The two secrets have no default: put them in a file named .env.
name: wsdreview

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  volumes: ["home:/data"]
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  environment: &environment
    DATABASE_URL: postgres://wsdreview@postgres/wsdreview
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis/0
    WSDREVIEW_SECRET_KEY: ${WSDREVIEW_SECRET_KEY:?set WSDREVIEW_SECRET_KEY in .env}
    WSDREVIEW_URL: ${WSDREVIEW_URL:-}
    WSDREVIEW_LOG_LEVEL: ${WSDREVIEW_LOG_LEVEL:-INFO}

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: wsdreview
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that initialises the volume listens on its socket alone.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "wsdreview"]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing here needs keeping: the sweeper sends lost messages again.
    command: ["redis-server", "--save", ""]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s
      retries: 12

  migrate:
    <<: *app
    restart: "no"
    command: ["wsdreview", "migrate", "--no-input"]
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *app
    command: ["gunicorn", "wsdreview.wsgi", "--threads", "4"]
    environment:
      <<: *environment
      PORT: "8000"
      WEB_CONCURRENCY: ${WEB_CONCURRENCY:-2}
    ports: ["${WSDREVIEW_PUBLISH:-127.0.0.1:8000}:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import os, urllib.request as web; web.urlopen(f"http://127.0.0.1:{os.environ['PORT']}/healthz", timeout=8)
      interval: 15s
      timeout: 10s
      start_period: 30s

  worker:
    <<: *app
    command: ["wsdreview", "worker"]
    deploy: { replicas: 2 }
    healthcheck:
      test: ["CMD", "wsdreview", "check_worker"]
      interval: 60s
      timeout: 20s
      start_period: 30s

  sweeper:
    <<: *app
    command: ["wsdreview", "sweeper"]

volumes:
  database:
  home:
