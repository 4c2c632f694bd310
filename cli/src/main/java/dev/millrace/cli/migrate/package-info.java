/**
 * {@code millrace import}. {@link RiverImport} turns a river.toml into connectors, with its {@link RiverRules}.
 * {@link LogstashImport} parses pipelines, and makes an {@link InputPipeline} for each jdbc input, out of a
 * {@link JdbcInput}, a {@link FilterTranslator} and each {@link ElasticsearchOutput}. {@link CanalImport} joins each
 * {@link CanalMapping} to its database and cluster. All read settings through a {@link ConfigSection}, write them to a
 * {@link ConnectorDraft}, and say what will differ in an {@link ImportReport}.
 */
package dev.millrace.cli.migrate;
