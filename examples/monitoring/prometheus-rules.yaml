# Alerts over the metrics of jmx-exporter.yaml and of millrace verify --every. docs/monitoring.md explains them.
groups:
  - name: millrace
    rules:
      # Workers and connectors.
      - alert: MillraceScrapeFailed
        expr: >-
          up == 0 and on (job, instance)
          (last_over_time(kafka_connect_worker_connectors[1d]) or last_over_time(millrace_verify_failed[1d]))
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} gives no metrics, so its other alerts cannot fire. See whether it runs."

      # This also fires where a dead worker leaves the list of targets, as on Kubernetes.
      - alert: MillraceNoWorker
        expr: absent(kafka_connect_worker_connectors)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No Connect worker gives metrics. See whether one runs, with the JMX exporter."

      - alert: MillraceTaskFailed
        expr: kafka_connect_task_status{status="failed"} == 1 or kafka_connect_connector_status{status="failed"} == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} has stopped. Its status gives the cause and the remedy."

      - alert: MillraceNotRunning
        expr: >-
          max by (connector, status) (
            kafka_connect_connector_status{status!~"running|failed"} or kafka_connect_task_status{status!~"running|failed"})
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.connector }} is {{ $labels.status }}. Resume it, or see the worker's log."

      # A counter can be above 0 at its first scrape, which increase() does not count.
      - alert: MillraceRecordsSkipped
        expr: >-
          increase(kafka_connect_task_records_skipped_total[15m]) > 0
          or (kafka_connect_task_records_skipped_total > 0
            unless last_over_time(kafka_connect_task_records_skipped_total[1h] offset 15m))
        labels: {severity: warning}
        annotations:
          summary: "A transform or converter of {{ $labels.connector }} has failed on records, so the index lacks them."

      # Sources.
      - alert: MillraceSourceBehind
        expr: millrace_mysql_source_seconds_behind_source > 300
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.connector }} is {{ $value | humanizeDuration }} behind the binlog."

      - alert: MillraceSourceCutOff
        expr: millrace_mysql_source_seconds_since_last_contact > 300
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} has heard nothing from MySQL for {{ $value | humanizeDuration }}."

      # Raise the limit above the longest rest of any poll.schedule.
      - alert: MillracePollsStalled
        expr: >-
          millrace_mysql_polling_source_seconds_since_last_poll > 900
          or millrace_elasticsearch_source_seconds_since_last_poll > 900
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} has finished no poll of {{ $labels.table }} for {{ $value | humanizeDuration }}."

      # A task that starts during an outage knows no tables, so the alert above has nothing to go by.
      - alert: MillracePollsNeverBegan
        expr: >-
          (millrace_mysql_polling_source_retries_total > 0 or millrace_elasticsearch_source_retries_total > 0)
          unless on (job, instance, connector, task)
          (millrace_mysql_polling_source_rows_read_total or millrace_elasticsearch_source_rows_read_total)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} retries, and has read nothing since it started. See the worker's log."

      - alert: MillraceTableTroubled
        expr: >-
          millrace_mysql_source_table_trouble
          or millrace_mysql_polling_source_table_trouble
          or millrace_elasticsearch_source_table_trouble
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} leaves out {{ $labels.table }}, which is {{ $labels.kind }}. millrace status gives the remedy."

      # Raise the time above what a load of your largest table takes. A source that polls counts only in its first pass.
      - alert: MillracePassSlow
        expr: >-
          millrace_mysql_source_pass_rows_read
          or (millrace_mysql_polling_source_pass_rows_read unless millrace_mysql_polling_source_passes_total)
          or (millrace_elasticsearch_source_pass_rows_read unless millrace_elasticsearch_source_passes_total)
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.connector }} is still reading {{ $labels.table }}, whose documents may be wrong until it ends."

      - alert: MillracePassesRepeat
        expr: sum by (connector, reason) (increase(millrace_mysql_source_passes_total[10m])) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.connector }} keeps reading whole tables again: {{ $labels.reason }}."

      # Sinks.
      - alert: MillraceClusterUnreachable
        expr: millrace_sink_cluster_unreachable > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The cluster of {{ $labels.connector }} does not answer, or refuses its login. millrace status gives the cause."

      # Rejected rows and paused partitions are retried too, and have an alert of their own.
      - alert: MillraceSinkStalled
        expr: >-
          millrace_sink_buffered_bytes > 0
          and rate(millrace_sink_written_total[5m]) == 0 and rate(millrace_sink_retried_total[5m]) > 0
          unless (millrace_sink_paused_partitions > 0 or millrace_sink_rejected_rows > 0)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} retries, and the cluster takes none of its writes."

      # A consumer measures its lag only when it fetches, so a stuck one shows none. An idle one fetches twice a second.
      - alert: MillraceSinkStuck
        expr: >-
          (millrace_sink_buffered_bytes > 0
            or (rate(kafka_connect_task_fetches_total[5m]) == 0 and kafka_connect_task_assigned_partitions > 0))
          and rate(millrace_sink_bulks_total[5m]) == 0 and rate(millrace_sink_unchanged_total[5m]) == 0
          and rate(millrace_sink_retried_total[5m]) == 0 and millrace_sink_paused_partitions == 0
          and ignoring (status) kafka_connect_task_status{status="running"}
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} is stuck, and neither writes nor retries. Check the brokers, and restart task {{ $labels.task }}."

      # The delay is that of the latest bulk, so it counts only while the sink writes.
      - alert: MillraceSinkBehind
        expr: millrace_sink_delay_seconds > 300 and rate(millrace_sink_written_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Changes take {{ $value | humanizeDuration }} to reach the indices of {{ $labels.connector }}."

      - alert: MillraceRowsWaiting
        expr: millrace_sink_paused_partitions > 0 or millrace_sink_rejected_rows > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "An index of {{ $labels.connector }} does not take some rows. millrace status gives the remedy."

      - alert: MillraceRereadNeeded
        expr: millrace_sink_held_sweeps > 0 or millrace_sink_contested_tables > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} holds a sweep, or has two sources for one table. millrace status gives the remedy."

      # Raise the time above what a rebuild of your largest index takes.
      - alert: MillraceIndexOutdated
        expr: millrace_sink_outdated_indices > 0
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: "An index of {{ $labels.connector }} still waits for its rebuild. millrace status gives the remedy."

      - alert: MillraceRecordsRejected
        expr: >-
          increase(millrace_sink_dead_lettered_total[15m]) > 0
          or (millrace_sink_dead_lettered_total > 0 unless last_over_time(millrace_sink_dead_lettered_total[1h] offset 15m))
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.connector }} has passed over rejected records, so the index lacks them."

      - alert: MillraceIndexLost
        expr: >-
          increase(millrace_sink_indices_lost_total[1h]) > 0
          or (millrace_sink_indices_lost_total > 0 unless last_over_time(millrace_sink_indices_lost_total[1h] offset 1h))
        labels: {severity: critical}
        annotations:
          summary: "An index of {{ $labels.connector }} was deleted. Have its tables read again."

      # millrace verify --every, which sees what no connector can: an index that is missing, short or stale.
      - alert: MillraceIndexDiffers
        expr: millrace_verify_differences > 0
        labels: {severity: critical}
        annotations:
          summary: "Documents of {{ $labels.table }} differ from their rows ({{ $labels.kind }}: {{ $value }}). Run millrace repair."

      - alert: MillraceVerifyIncomplete
        expr: millrace_verify_failed > 0 or millrace_verify_refused_tables > 0 or millrace_verify_caught_up == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "millrace verify at {{ $labels.instance }} could not compare everything. Its output gives the cause."
