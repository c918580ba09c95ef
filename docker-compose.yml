# Hearthwatch on PostgreSQL. It needs POSTGRES_PASSWORD in a .env file beside this one: see docs/server/install.md.
name: hearthwatch

x-logging: &bounded-logs
  driver: local

services:
  # Deals requests to the replicas in turn. It does not ask /healthz: a replica whose database is down
  # fails that check, yet must still get readings, because it still sounds the sirens.
  proxy:
    image: caddy:2
    restart: unless-stopped
    depends_on: [hearthwatch]
    ports:
      - "${LISTEN_ADDRESS:-127.0.0.1}:8000:8000"
    configs:
      - source: caddyfile
        target: /etc/caddy/Caddyfile
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "8000"]
      interval: 15s
    logging: *bounded-logs

  hearthwatch:
    build: .
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    deploy:
      replicas: ${REPLICAS:-1}
    env_file: .env
    environment:
      HEARTHWATCH_DATA_DIR: /data
      HEARTHWATCH_DATABASE_URL: postgresql://hearthwatch@postgres/hearthwatch
      # Kept out of the URL, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env, see docs/server/install.md}
    volumes:
      - data:/data
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz', timeout=4)
      interval: 15s
      timeout: 5s
      start_period: 30s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging: *bounded-logs

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: hearthwatch
      POSTGRES_DB: hearthwatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env, see docs/server/install.md}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hearthwatch]
      interval: 5s
      timeout: 5s
      retries: 12
    logging: *bounded-logs

configs:
  caddyfile:
    content: |
      {
        admin off
      }
      :8000 {
        reverse_proxy {
          dynamic a {
            name hearthwatch
            port 8000
            refresh 2s
          }
          lb_policy round_robin
          lb_try_duration 5s
          transport http {
            keepalive 3s
          }
        }
      }

volumes:
  data:
  postgres:
