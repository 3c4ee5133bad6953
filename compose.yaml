# The service with Postgres and a one-node Kafka, for trying it out:
#   export PLANNER_TOKEN=$(openssl rand -hex 16); docker compose up --build
services:
  planner:
    build: .
    ports: ["127.0.0.1:8080:8080"]
    read_only: true
    environment:
      PLANNER_DATABASE_URL: postgres://planner:planner@postgres/planner
      PLANNER_BROKERS: kafka:19092
      PLANNER_TOKENS: admin:approve:${PLANNER_TOKEN:?set PLANNER_TOKEN to a secret of at least 16 characters}
    depends_on:
      postgres: {condition: service_healthy}
      kafka: {condition: service_started}

  # No port is published, so only the other containers can use this password.
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: planner
      POSTGRES_PASSWORD: planner
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, planner]
      interval: 2s
      retries: 30

  kafka:
    image: apache/kafka:4.4.0
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://localhost:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1

volumes:
  postgres:
