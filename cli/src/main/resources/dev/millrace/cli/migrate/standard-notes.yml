# What the import says about settings whose values make no difference to the connectors' files.
# Each group is applied to one kind of section, by ConfigSection.addStandardNotes.

river:
  - {sort: not_needed, settings: [my_charset], text: "Text is decoded by each column's own charset."}
  - {sort: not_needed, settings: [server_id], text: "The source picks an id, so it can run beside the river."}
  - {sort: not_needed, settings: [flavor], text: "The source asks the server."}
  - {sort: not_needed, settings: [mysqldump, skip_master_data], text: "The source loads tables by itself, without a lock."}
  - {sort: differs, settings: [stat_addr, stat_path], text: "Metrics are on JMX, and in millrace status."}
  - sort: not_needed
    settings: [bulk_size, flush_bulk_time]
    text: The sink sends at once when it is idle, and larger bulks under load. See batch.size and linger.ms.

any-logstash-plugin:
  - {sort: not_needed, settings: [id, enable_metric, periodic_flush, workers], text: "It concerns only how Logstash runs."}
  - {sort: not_needed, settings: [codec, ecs_compatibility], text: "This plugin makes no use of it."}

jdbc-input:
  - {sort: not_needed, settings: [jdbc_driver_class, jdbc_driver_library], text: "The source has its own driver."}
  - {sort: not_needed, settings: [prepared_statement_name], text: "The source always binds parameters."}
  - {sort: not_needed, settings: [sql_log_level], text: "The source logs no statements."}
  - {sort: not_needed, settings: [plugin_timezone], text: "Times are written in UTC either way."}
  - {sort: differs, settings: [charset, columns_charset], text: "Text is decoded by its column's charset, and binary as UTF-8."}
  - sort: not_needed
    settings: [jdbc_paging_enabled, jdbc_paging_mode, jdbc_page_size, jdbc_fetch_size]
    text: The source always pages; see page.max.rows.
  - sort: not_needed
    settings: [jdbc_validate_connection, jdbc_validation_timeout, jdbc_pool_timeout, connection_retry_attempts,
      connection_retry_attempts_wait_time, statement_retry_attempts, statement_retry_attempts_wait_time]
    text: The source reconnects for as long as an outage lasts.

jdbc-url:
  - {sort: not_needed, settings: [zeroDateTimeBehavior], text: "A zero date becomes null."}
  - sort: not_needed
    settings: [useUnicode, characterEncoding, characterSetResults, connectionCollation, autoReconnect, failOverReadOnly,
      maxReconnects, allowPublicKeyRetrieval, allowMultiQueries, allowLoadLocalInfile, autoDeserialize, useCursorFetch,
      defaultFetchSize, rewriteBatchedStatements, useTimezone, useLegacyDatetimeCode, useJDBCCompliantTimezoneShift,
      connectTimeout, socketTimeout]
    text: The source sets up its own connection.

elasticsearch-output:
  - {sort: not_needed, settings: [doc_as_upsert], text: "The sink writes whole documents."}
  - {sort: not_needed, settings: [document_type], text: "Elasticsearch no longer has types."}
  - {sort: not_needed, settings: [ilm_enabled, ilm_pattern, ilm_policy], text: "The sink sets up no lifecycle."}
  - {sort: not_needed, settings: [ssl_truststore_type, ssl_keystore_type], text: "The sink sees a store's type."}
  - {sort: differs, settings: [sniffing, sniffing_delay, sniffing_path], text: "The sink uses only the hosts that are listed."}
  - sort: differs
    settings: [version, version_type]
    text: The sink has its own versions, which are higher than any counter.
  - sort: differs
    settings: [template, template_name, template_overwrite, template_api, manage_template]
    text: The sink installs no template. One that Logstash has installed still applies.
  - sort: not_needed
    settings: [flush_size, idle_flush_time, pool_max, pool_max_per_route, resurrect_delay, retry_on_conflict,
      retry_initial_interval, retry_max_interval, validate_after_inactivity, healthcheck_path]
    text: The sink has its own bulks, connections and retries.
  - sort: not_carried
    settings: [ssl_certificate, ssl_key]
    text: Put certificate and key into one PEM file, and name it in the sink's elastic.https.ssl.keystore.location.

jdbc-input-on-binlog:
  - {sort: not_needed, settings: [schedule, interval, period], text: "The source sends each change at once."}

canal-application:
  - {sort: not_needed, settings: [server, spring, logging, management], text: "It concerns only how the adapter runs."}

canal-conf:
  - sort: not_needed
    settings: [mode, flatMessage, zookeeperHosts, canalServerHost, mqServers, consumerProperties, accessKey, secretKey,
      username, password, vhost, resourceOwnerId, enableMessageTrace, accessChannel, customizedTraceTopic, namespace]
    text: The source reads the binlog itself, without Canal's server.
  - sort: not_needed
    settings: [batchSize, syncBatchSize, retries, timeout, terminateOnException]
    text: The sink has its own bulks and retries.

canal-data-source:
  - {sort: not_needed, settings: [driver, type, database, maxActive], text: "The source sets up its own connection."}
  - sort: differs
    settings: [username]
    text: This user now reads the binlog too, so it needs REPLICATION SLAVE and REPLICATION CLIENT.
  - sort: differs
    settings: []
    text: >-
      Canal converted each value to its field's type in the index, and Millrace goes by the column's. Where a TINYINT(1) is
      mapped as boolean, set the source's tinyint1.as.boolean. Where text is mapped as an object, list it in objFields.
  - {sort: differs, settings: [], text: "Every row is loaded anew. Documents gain the field _origin, and follow TRUNCATE."}

canal-mapping:
  - {sort: not_needed, settings: [_type], text: "Elasticsearch no longer has types."}
  - {sort: not_needed, settings: [pk], text: "Canal ignores it beside _id."}
  - {sort: not_needed, settings: [commitBatch], text: "The sink has its own bulks."}
  - {sort: not_needed, settings: [syncByTimestamp, syncInterval], text: "The source follows the binlog."}
  - sort: differs
    settings: [etlCondition]
    text: It limited only the loads that you asked Canal for. The source loads every row; to leave some out, give the sql a WHERE.
