# For the Prometheus JMX exporter, on each worker:
#
#   KAFKA_OPTS=-javaagent:jmx_prometheus_javaagent.jar=127.0.0.1:9404:jmx-exporter.yaml
#
# It asks for no login, so give another address only on a network that you trust.
# An attribute becomes millrace_<type>_<attribute>, in snake case and in seconds. The first rule that matches counts.
# A rule that reads the attribute's value cannot be cached.
lowercaseOutputName: true
includeObjectNames:
  - "dev.millrace:*"
  - "kafka.connect:type=connect-worker-metrics"
  - "kafka.connect:type=connector-metrics,*"
  - "kafka.connect:type=connector-task-metrics,*"
  - "kafka.connect:type=task-error-metrics,*"
  - "kafka.consumer:type=consumer-fetch-manager-metrics,client-id=*"
  - "kafka.consumer:type=consumer-coordinator-metrics,client-id=*"
rules:
  # Connect's own.
  - pattern: 'kafka.connect<type=connect-worker-metrics><>connector-count:'
    cache: true
    name: kafka_connect_worker_connectors
    type: GAUGE
  - pattern: 'kafka.connect<type=connector-metrics, connector="?(.+?)"?><>status: (\w+)'
    name: kafka_connect_connector_status
    type: GAUGE
    value: 1
    labels: {connector: $1, status: $2}
  - pattern: 'kafka.connect<type=task-error-metrics, connector="?(.+?)"?, task=(\d+)><>total-records-skipped:'
    cache: true
    name: kafka_connect_task_records_skipped_total
    type: COUNTER
    labels: {connector: $1, task: $2}
  - pattern: 'kafka.consumer<type=consumer-fetch-manager-metrics, client-id="?connector-consumer-(.+)-(\d+)"?><>records-lag-max:'
    cache: true
    name: kafka_connect_task_records_lag_max
    type: GAUGE
    labels: {connector: $1, task: $2}
  - pattern: 'kafka.consumer<type=consumer-fetch-manager-metrics, client-id="?connector-consumer-(.+)-(\d+)"?><>fetch-total:'
    cache: true
    name: kafka_connect_task_fetches_total
    type: COUNTER
    labels: {connector: $1, task: $2}
  - pattern: 'kafka.consumer<type=consumer-coordinator-metrics, client-id="?connector-consumer-(.+)-(\d+)"?><>assigned-partitions:'
    cache: true
    name: kafka_connect_task_assigned_partitions
    type: GAUGE
    labels: {connector: $1, task: $2}
  - pattern: 'kafka.connect<type=connector-task-metrics, connector="?(.+?)"?, task=(\d+)><>status: (\w+)'
    attrNameSnakeCase: true
    name: kafka_connect_task_status
    type: GAUGE
    value: 1
    labels: {connector: $1, task: $2, status: $3}
  # Tables that a source leaves out. The attribute's text begins with the kind of trouble.
  - pattern: 'dev.millrace<type=([\w-]+), connector="?(.+?)"?, task=(\d+), key=(.+)><>troubled_tables: (\w+)'
    attrNameSnakeCase: true
    name: millrace_$1_table_trouble
    type: GAUGE
    value: 1
    labels: {connector: $2, task: $3, table: $4, kind: $5}
  - pattern: 'dev.millrace<type=([\w-]+), connector="?(.+?)"?, task=(\d+)><>troubled_table_count:'
    cache: true
    attrNameSnakeCase: true
    name: millrace_$1_troubled_tables
    type: GAUGE
    labels: {connector: $2, task: $3}
  # By reason, or by table or index.
  - pattern: 'dev.millrace<type=([\w-]+), connector="?(.+?)"?, task=(\d+), key=(.+)><>(\w+)_by_reason:'
    cache: true
    attrNameSnakeCase: true
    name: millrace_$1_$5_total
    type: COUNTER
    labels: {connector: $2, task: $3, reason: $4}
  - pattern: 'dev.millrace<type=([\w-]+), connector="?(.+?)"?, task=(\d+), key=(.+)><>(pass_rows_\w+?)(_by_table)?:'
    cache: true
    attrNameSnakeCase: true
    name: millrace_$1_$5
    type: GAUGE
    labels: {connector: $2, task: $3, table: $4}
  - pattern: 'dev.millrace<type=([\w-]+), connector="?(.+?)"?, task=(\d+), key=(.+)><>milli_seconds_(\w+):'
    cache: true
    attrNameSnakeCase: true
    name: millrace_$1_seconds_$5
    type: GAUGE
    valueFactor: 0.001
    labels: {connector: $2, task: $3, table: $4}
  - pattern: 'dev.millrace<type=([\w-]+), connector="?(.+?)"?, task=(\d+), key=(.+)><>(\w+?)(_by_table)?:'
    cache: true
    attrNameSnakeCase: true
    name: millrace_$1_$5_total
    type: COUNTER
    labels: {connector: $2, task: $3, table: $4}
  # By task.
  - pattern: 'dev.millrace<type=([\w-]+), connector="?(.+?)"?, task=(\d+)><>milli_seconds_(\w+):'
    cache: true
    attrNameSnakeCase: true
    name: millrace_$1_seconds_$4
    type: GAUGE
    valueFactor: 0.001
    labels: {connector: $2, task: $3}
  - pattern: 'dev.millrace<type=([\w-]+), connector="?(.+?)"?, task=(\d+)><>delay_millis:'
    cache: true
    attrNameSnakeCase: true
    name: millrace_$1_delay_seconds
    type: GAUGE
    valueFactor: 0.001
    labels: {connector: $2, task: $3}
  - pattern: 'dev.millrace<type=([\w-]+), connector="?(.+?)"?, task=(\d+)><>bulk_millis:'
    cache: true
    attrNameSnakeCase: true
    name: millrace_$1_bulk_seconds_total
    type: COUNTER
    valueFactor: 0.001
    labels: {connector: $2, task: $3}
  - pattern: 'dev.millrace<type=([\w-]+), connector="?(.+?)"?, task=(\d+)><>(buffered_bytes|paused_partitions|rejected_rows|held_sweeps|contested_tables|outdated_indices|cluster_unreachable):'
    cache: true
    attrNameSnakeCase: true
    name: millrace_$1_$4
    type: GAUGE
    labels: {connector: $2, task: $3}
  - pattern: 'dev.millrace<type=([\w-]+), connector="?(.+?)"?, task=(\d+)><>(\w+):'
    cache: true
    attrNameSnakeCase: true
    name: millrace_$1_$4_total
    type: COUNTER
    labels: {connector: $2, task: $3}
