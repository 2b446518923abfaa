# docker compose up -d                    Tipline and its search engine (docs/operating.md)
# docker compose --profile cpu up -d      that, and a language model on the CPU (docs/language-model.md)
# docker compose --profile fleet up -d    the parts apart, with a GPU (docs/operating.md)
name: tipline

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # Unlike the default, it rotates.

x-tipline: &tipline
  <<: *service
  build: .
  init: true
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env
      required: false

# These beat .env, whose values describe the host.
x-inside: &inside
  TIPLINE_HOME: /data
  TIPLINE_CACHE: /cache
  TIPLINE_HOST: 0.0.0.0
  TIPLINE_PORT: "8080"
  TIPLINE_SEARXNG_URL: ${TIPLINE_SEARXNG_URL:-http://searxng:8080}

x-shared: &shared
  <<: *inside
  TIPLINE_DATABASE_URL: postgresql://tipline@postgresql/tipline
  PGPASSWORD: ${POSTGRES_PASSWORD:-}
  TIPLINE_REDIS_URL: redis://redis:6379/0
  TIPLINE_QDRANT_URL: http://qdrant:6333
  TIPLINE_LLM_URL: http://vllm:8000/v1
  TIPLINE_LLM_MODEL: &gemma ${TIPLINE_LLM_MODEL:-google/gemma-3-12b-it}

# For a proxy on the host. Docker's published ports pass a firewall, and the web chat has no login.
x-port: &port ["127.0.0.1:${TIPLINE_PORT:-8080}:8080"]

# Under the working directory, so that TIPLINE_SOURCES_FILE=config/sources.toml works inside and out.
x-config: &config ./config:/data/config:ro

x-gpu: &gpu
  resources:
    reservations:
      devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

x-healthy: &healthy
  condition: service_healthy

services:
  tipline:
    <<: *tipline
    profiles: ["", cpu] # "" stands for no profile named.
    environment: *inside
    ports: *port
    volumes: ["data:/data", "cache:/cache", *config]

  bot:
    <<: *tipline
    profiles: [fleet]
    command: [bot]
    environment: *shared
    ports: *port
    volumes: ["data:/data", "cache:/cache", *config]
    depends_on: {postgresql: *healthy, redis: *healthy}

  worker:
    <<: *tipline
    profiles: [fleet]
    command: [worker]
    environment:
      <<: *shared
      # A worker holds no chat credentials.
      TIPLINE_SECRET: ""
      TIPLINE_TELEGRAM_TOKEN: ""
      TIPLINE_TWILIO_ACCOUNT_SID: ""
      TIPLINE_TWILIO_AUTH_TOKEN: ""
      TIPLINE_TWILIO_FROM: ""
      TIPLINE_SMTP_PASSWORD: ""
    volumes: ["worker:/data", "cache:/cache", *config]
    deploy: *gpu
    healthcheck:
      disable: true # It has no port; the bot's check fails while no worker is ready.
    depends_on: {postgresql: *healthy, redis: *healthy, qdrant: {condition: service_started}}

  # Web search with no key, in every profile. Publish no port for it: its limiter is off and its secret is known.
  searxng:
    <<: *service
    image: searxng/searxng:latest # Old releases stop working as the engines behind them change.
    configs: [{source: searxng, target: /etc/searxng/settings.yml}]
    logging:
      driver: none # Its errors quote the query.

  vllm:
    <<: *service
    profiles: [fleet]
    image: vllm/vllm-openai:v0.35.0
    command:
      - *gemma
      - --revision=${LLM_REVISION:-main}
      - --max-model-len=8192
      - --gpu-memory-utilization=0.8 # The rest of the card is the worker's.
      # Otherwise a model may fill its JSON with whitespace up to the token limit. No request can set this.
      - --structured-outputs-config
      - '{"backend":"xgrammar","disable_any_whitespace":true}'
    environment:
      HF_TOKEN: ${HF_TOKEN:-}
    shm_size: 8gb
    volumes: ["gemma:/root/.cache/huggingface"]
    deploy: *gpu

  # In .env, set TIPLINE_LLM_URL=http://llama:8080/v1, and TIPLINE_LLM_MODEL to a GGUF repository.
  llama:
    <<: *service
    profiles: [cpu]
    image: ghcr.io/ggml-org/llama.cpp:server
    command: [-hf, "${TIPLINE_LLM_MODEL:-ggml-org/gemma-3-4b-it-GGUF}", --host, 0.0.0.0, --port, "8080", --ctx-size, "16384"]
    environment:
      LLAMA_CACHE: /models
    volumes: ["llama:/models"]

  qdrant:
    <<: *service
    profiles: [fleet]
    image: qdrant/qdrant:v1.21.0
    environment:
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["qdrant:/qdrant/storage"]

  redis:
    <<: *service
    profiles: [fleet]
    image: redis:7-alpine
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  postgresql:
    <<: *service
    profiles: [fleet]
    image: postgres:17
    environment:
      POSTGRES_USER: tipline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["postgresql:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tipline]
      interval: 5s

configs:
  searxng:
    content: |
      use_default_settings: true
      server: {limiter: false, secret_key: reached-only-by-tipline}
      search: {formats: [html, json]}

volumes: {data: {}, cache: {}, worker: {}, gemma: {}, llama: {}, qdrant: {}, postgresql: {}}
