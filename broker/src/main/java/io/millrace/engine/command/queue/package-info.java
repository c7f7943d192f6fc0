/** Requests about queues, from clients that have no session. */
@NullMarked
package io.millrace.engine.command.queue;

import org.jspecify.annotations.NullMarked;
