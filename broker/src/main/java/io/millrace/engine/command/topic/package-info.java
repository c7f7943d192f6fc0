/** The requests about topics and their subscriptions. */
@NullMarked
package io.millrace.engine.command.topic;

import org.jspecify.annotations.NullMarked;
