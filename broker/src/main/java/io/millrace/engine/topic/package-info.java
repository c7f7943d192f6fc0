/** Topics: fanout exchanges with subscriptions, each of which gets the messages that a front end picks for it. */
@NullMarked
package io.millrace.engine.topic;

import org.jspecify.annotations.NullMarked;
