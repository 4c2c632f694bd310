# Alerts over the names that jmx-exporter.yaml gives.
groups:
  - name: millrace
    rules:
      - alert: MillraceTaskFailed
        expr: kafka_connect_task_status{status="failed"} == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} has stopped. Its status gives the cause and the remedy."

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

      - alert: MillraceTableTroubled
        expr: >-
          millrace_mysql_source_table_trouble
          or millrace_mysql_polling_source_table_trouble
          or millrace_elasticsearch_source_table_trouble
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} leaves out {{ $labels.table }}, which is {{ $labels.kind }}. millrace status gives the remedy."

      - alert: MillracePassesRepeat
        expr: sum by (connector, reason) (increase(millrace_mysql_source_passes_total[10m])) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.connector }} keeps reading whole tables again: {{ $labels.reason }}."

      - alert: MillraceSinkStalled
        expr: millrace_sink_buffered_bytes > 0 and rate(millrace_sink_written_total[5m]) == 0 and rate(millrace_sink_retried_total[5m]) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} retries, and the cluster takes none of its writes."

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

      - alert: MillraceRecordsRejected
        expr: increase(millrace_sink_dead_lettered_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.connector }} has passed over rejected records, so the index lacks them."

      - alert: MillraceIndexLost
        expr: increase(millrace_sink_indices_lost_total[1h]) > 0
        labels: {severity: critical}
        annotations:
          summary: "An index of {{ $labels.connector }} was deleted. Have its tables read again."
