# Untested: these services have never been run. See docs/deployment.md.
# Two replicas on PostgreSQL, at 127.0.0.1:8501 and 127.0.0.1:8502, for an HTTPS proxy on the host.

x-replica: &replica
  build: .
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  depends_on:
    database:
      condition: service_healthy
  environment:
    INTERVIEWER_DATABASE: postgresql://interviewer@database/interviewer
    PGPASSWORD: ${DATABASE_PASSWORD:?Set it in .env}
    STREAMLIT_SERVER_COOKIE_SECRET: ${COOKIE_SECRET:?Set it in .env}
    INTERVIEWER_PUBLIC_URL: ${INTERVIEWER_PUBLIC_URL:?Set it in .env}
    TZ: ${TZ:-UTC}
    # The proxy arrives from the container network's gateway, and the ports are open to the host's loopback alone.
    FORWARDED_ALLOW_IPS: "*"
    INTERVIEWER_KEY: ${INTERVIEWER_KEY:-}
    INTERVIEWER_MODEL: ${INTERVIEWER_MODEL:-none}
    INTERVIEWER_MODEL_URL: ${INTERVIEWER_MODEL_URL:-}
    INTERVIEWER_MODEL_KEY: ${INTERVIEWER_MODEL_KEY:-}
    INTERVIEWER_MODEL_SLOTS: ${INTERVIEWER_MODEL_SLOTS:-}
    INTERVIEWER_QUESTIONNAIRES: /questionnaires
  volumes:
    - ${QUESTIONNAIRES:-./questionnaires}:/questionnaires:ro

services:
  first:
    <<: *replica
    ports: ["127.0.0.1:8501:8501"]

  second:
    <<: *replica
    ports: ["127.0.0.1:8502:8501"]

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: interviewer
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?Set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume answers on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, interviewer]
      interval: 5s
      retries: 12

volumes:
  database:
