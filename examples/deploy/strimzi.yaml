# A Connect cluster with the plugin, and the two basic connectors. Fill in the image, the zip's URL and the addresses.
#
#   kubectl create secret generic millrace-mysql --from-literal=password=...
#   kubectl create configmap millrace-metrics --from-file=examples/monitoring/jmx-exporter.yaml
#   kubectl apply -f examples/deploy/strimzi.yaml
#
# The operator undoes changes that are made over REST, and deletes connectors that have no resource. To manage the
# connectors with the millrace command, remove the annotation below and the two KafkaConnector resources. See docs/hosted.md.
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnect
metadata:
  name: millrace
  annotations:
    strimzi.io/use-connector-resources: "true"
spec:
  replicas: 2
  bootstrapServers: my-cluster-kafka-bootstrap:9092
  groupId: millrace
  configStorageTopic: millrace-configs
  offsetStorageTopic: millrace-offsets
  statusStorageTopic: millrace-status
  config:
    config.providers: env
    config.providers.env.class: org.apache.kafka.common.config.provider.EnvVarConfigProvider
    config.providers.env.param.allowlist.pattern: MYSQL_PASSWORD
    config.storage.replication.factor: -1
    offset.storage.replication.factor: -1
    status.storage.replication.factor: -1
  build:
    output:
      type: docker
      image: images.example.com/millrace-connect:latest
    plugins:
      - name: millrace
        artifacts:
          - type: zip
            url: https://files.example.com/millrace-kafka-connect.zip
  metricsConfig:
    type: jmxPrometheusExporter
    valueFrom:
      configMapKeyRef: {name: millrace-metrics, key: jmx-exporter.yaml}
  template:
    connectContainer:
      env:
        - name: MYSQL_PASSWORD
          valueFrom:
            secretKeyRef: {name: millrace-mysql, key: password}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnector
metadata:
  name: shop-source
  labels:
    strimzi.io/cluster: millrace
spec:
  class: dev.millrace.source.MySqlSourceConnector
  tasksMax: 1
  config:
    database.hostname: mysql
    database.port: 3306
    database.user: millrace
    database.password: ${env:MYSQL_PASSWORD}
    topic.prefix: main
    table.include.list: shop\..*
    key.converter: dev.millrace.core.MillraceConverter
    value.converter: dev.millrace.core.MillraceConverter
    header.converter: org.apache.kafka.connect.storage.StringConverter
    topic.creation.default.partitions: -1
    topic.creation.default.replication.factor: -1
    topic.creation.default.max.message.bytes: 8388608
    producer.override.compression.type: lz4
    producer.override.batch.size: 262144
    producer.override.linger.ms: 1
    producer.override.max.request.size: 25165824
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnector
metadata:
  name: shop-sink
  labels:
    strimzi.io/cluster: millrace
spec:
  class: dev.millrace.sink.ElasticsearchSinkConnector
  tasksMax: 1
  config:
    connection.url: http://elasticsearch:9200
    topics.regex: main\.shop\..*
    key.converter: dev.millrace.core.MillraceConverter
    value.converter: dev.millrace.core.MillraceConverter
    header.converter: org.apache.kafka.connect.storage.StringConverter
    consumer.override.isolation.level: read_committed
    consumer.override.fetch.max.bytes: 8388608
    consumer.override.max.partition.fetch.bytes: 262144
    consumer.override.metadata.max.age.ms: 2000
    producer.override.max.request.size: 25165824
