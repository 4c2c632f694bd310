package dev.millrace.source.server;

/** Something that keeps the connector from working: the setting to report it on, and its cause and remedy. */
public record Problem(String setting, String message) {}
