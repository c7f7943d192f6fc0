/** Requests about groups of readers: who is in them, what each reads, and how far they have come. */
@NullMarked
package io.millrace.engine.command.group;

import org.jspecify.annotations.NullMarked;
