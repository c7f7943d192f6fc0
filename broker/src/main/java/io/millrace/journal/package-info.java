/** Batches of commands, in one order and durable. It does not look inside them. */
@NullMarked
package io.millrace.journal;

import org.jspecify.annotations.NullMarked;
