# One node on SQLite, open to the internet under one host name. docs/hosting.md says how to run it.
name: campaign

services:
  node:
    build: ..
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    environment:
      CAMPAIGN_OWNER_TOKEN: ${CAMPAIGN_OWNER_TOKEN:?Set it to 16 random characters or more}
      CAMPAIGN_PUBLIC_URL: https://${CAMPAIGN_HOST:?Set it to a name that leads to this machine}
    volumes: ["data:/data"]

  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      CAMPAIGN_HOST: ${CAMPAIGN_HOST:?Set it to a name that leads to this machine}
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]

volumes:
  data:
  certificates:
