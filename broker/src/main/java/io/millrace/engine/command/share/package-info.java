/** Requests about share groups, whose members compete for the records of streams. */
@NullMarked
package io.millrace.engine.command.share;

import org.jspecify.annotations.NullMarked;
