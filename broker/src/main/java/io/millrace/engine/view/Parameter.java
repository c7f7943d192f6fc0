package io.millrace.engine.view;

/**
 * A runtime parameter.
 *
 * @param virtualHost empty for a global one
 * @param user who set it
 */
public record Parameter(String virtualHost, String component, String name, String json, String user) {}
