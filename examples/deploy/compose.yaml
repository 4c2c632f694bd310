# MySQL, Kafka, Connect and Elasticsearch for a trial on one machine. From the checkout's root:
#
#   mvn -Dquick -DskipTests package
#   docker compose -f examples/deploy/compose.yaml up --wait
#
# The services share one network stack, so the examples work as they stand, with "localhost".
# Nothing is secured, and the ports are open on loopback only.
name: millrace

services:
  mysql:
    image: mysql:9
    command: [--gtid-mode=ON, --enforce-gtid-consistency=ON]
    environment:
      MYSQL_ROOT_PASSWORD: change-me
    configs:
      - source: shop
        target: /docker-entrypoint-initdb.d/shop.sql
    ports:
      - 127.0.0.1:3306:3306
      - 127.0.0.1:8083:8083
      - 127.0.0.1:9092:9092
      - 127.0.0.1:9200:9200
    healthcheck:
      test: [CMD, mysqladmin, ping, --host=127.0.0.1]
      interval: 3s
      retries: 60

  elasticsearch:
    image: elasticsearch:8.19.21
    network_mode: service:mysql
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms768m -Xmx768m
    healthcheck:
      test: [CMD, curl, --fail, --silent, localhost:9200/_cluster/health]
      interval: 3s
      retries: 60

  kafka:
    image: apache/kafka:4.4.0
    network_mode: service:mysql

  connect:
    image: apache/kafka:4.4.0
    network_mode: service:mysql
    depends_on:
      kafka: {condition: service_started}
      mysql: {condition: service_healthy}
      elasticsearch: {condition: service_healthy}
    command: [/opt/kafka/bin/connect-distributed.sh, /etc/connect.properties]
    configs:
      - source: worker
        target: /etc/connect.properties
    volumes:
      - ../../target/plugins:/plugins:ro
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, http://127.0.0.1:8083/health]
      interval: 3s
      retries: 60

configs:
  shop:
    content: |
      CREATE DATABASE shop;
      CREATE TABLE shop.orders (id INT PRIMARY KEY, total DECIMAL(8, 2));
      INSERT INTO shop.orders VALUES (7, 12.50);
      CREATE USER millrace IDENTIFIED BY 'change-me';
      GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO millrace;
  worker:
    content: |
      bootstrap.servers=localhost:9092
      group.id=millrace
      plugin.path=/plugins
      plugin.discovery=service_load
      key.converter=org.apache.kafka.connect.json.JsonConverter
      value.converter=org.apache.kafka.connect.json.JsonConverter
      config.storage.topic=connect-configs
      offset.storage.topic=connect-offsets
      status.storage.topic=connect-status
      config.storage.replication.factor=1
      offset.storage.replication.factor=1
      status.storage.replication.factor=1
