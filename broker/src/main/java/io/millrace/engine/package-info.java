/**
 * The deterministic state machine. It has no clock, thread, socket or random source, and every order in it is defined,
 * so the same batches give the same effects whatever was cached, checkpointed or restarted.
 */
@NullMarked
package io.millrace.engine;

import org.jspecify.annotations.NullMarked;
