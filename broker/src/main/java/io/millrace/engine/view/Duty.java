package io.millrace.engine.view;

/** The node that has claimed a duty, and its last word on how that goes. */
public record Duty(int node, String report) {}
