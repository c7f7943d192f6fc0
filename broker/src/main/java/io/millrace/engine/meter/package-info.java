/**
 * Counts and times of what passes through the engine. They are this replica's own: nothing here is saved, and no command
 * depends on it.
 */
@NullMarked
package io.millrace.engine.meter;

import org.jspecify.annotations.NullMarked;
