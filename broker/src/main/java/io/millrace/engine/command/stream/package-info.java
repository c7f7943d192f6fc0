/** The requests about streams. */
@NullMarked
package io.millrace.engine.command.stream;

import org.jspecify.annotations.NullMarked;
