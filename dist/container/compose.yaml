# Untested: no container engine has run this file. Three nodes on one machine, for trying a cluster out:
#   docker compose --file container/compose.yaml up
# The login is guest/guest, so the ports are published on loopback only: node 1's as usual, node 2's 10 higher, and
# node 3's 20 higher.
name: millrace

x-node: &node
  build: { context: .., dockerfile: container/Dockerfile }
  mem_limit: 1g
  stop_grace_period: 1m
  restart: unless-stopped

x-settings: &settings
  MILLRACE_DEV: "true"
  MILLRACE_CLUSTER_MEMBERS: 1@mq-1:25672,2@mq-2:25672,3@mq-3:25672
  MILLRACE_CLUSTER_SECRET: only-for-trying-it-out

services:
  mq-1:
    <<: *node
    environment: *settings
    command: serve --node-id 1 --set kafka.advertised.listeners=PLAINTEXT://127.0.0.1:9092
    ports: ["127.0.0.1:5672:5672", "127.0.0.1:9092:9092", "127.0.0.1:4566:4566", "127.0.0.1:61613:61613", "127.0.0.1:15672:15672"]
    volumes: ["mq-1:/var/lib/millrace"]
  mq-2:
    <<: *node
    environment: *settings
    command: serve --node-id 2 --set kafka.advertised.listeners=PLAINTEXT://127.0.0.1:9102
    ports: ["127.0.0.1:5682:5672", "127.0.0.1:9102:9092", "127.0.0.1:4576:4566", "127.0.0.1:61623:61613", "127.0.0.1:15682:15672"]
    volumes: ["mq-2:/var/lib/millrace"]
  mq-3:
    <<: *node
    environment: *settings
    command: serve --node-id 3 --set kafka.advertised.listeners=PLAINTEXT://127.0.0.1:9112
    ports: ["127.0.0.1:5692:5672", "127.0.0.1:9112:9092", "127.0.0.1:4586:4566", "127.0.0.1:61633:61613", "127.0.0.1:15692:15672"]
    volumes: ["mq-3:/var/lib/millrace"]

volumes:
  mq-1:
  mq-2:
  mq-3:
