/** Queues: what waits, who gets it next, and what happens when it expires, overflows or is refused. */
@NullMarked
package io.millrace.engine.queue;

import org.jspecify.annotations.NullMarked;
