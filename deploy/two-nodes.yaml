# Two nodes on PostgreSQL, behind a proxy that sends each campaign to one of them. docs/hosting.md says how to run it.
name: campaign-nodes

x-node: &node
  build: ..
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    CAMPAIGN_DATABASE_URL: postgresql://campaign@database/campaign
    # Apart from the URL, where some characters would have to be escaped.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set it to a random password}
    CAMPAIGN_OWNER_TOKEN: ${CAMPAIGN_OWNER_TOKEN:?Set it to 16 random characters or more}
    CAMPAIGN_PUBLIC_URL: ${CAMPAIGN_PUBLIC_URL:-http://localhost:8417}
  depends_on:
    database: { condition: service_healthy }

services:
  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: campaign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it to a random password}
    healthcheck:
      # Over TCP, since a passing server answers on the Unix socket while the database is first made.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "campaign"]
      interval: 2s
      retries: 30
    volumes: ["database:/var/lib/postgresql/data"]

  node1:
    <<: *node
    volumes: ["node1:/data"]

  node2:
    <<: *node
    volumes: ["node2:/data"]

  proxy:
    image: nginx:stable
    restart: unless-stopped
    depends_on: [node1, node2]
    ports: ["127.0.0.1:8417:80"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro"]

volumes:
  database:
  node1:
  node2:
