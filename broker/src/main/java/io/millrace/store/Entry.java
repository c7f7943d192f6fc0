package io.millrace.store;

import io.millrace.message.Message;

/** A message in a log, with the time at which it was appended. Many logs may share one. */
public record Entry(long timeMillis, Message message) {}
