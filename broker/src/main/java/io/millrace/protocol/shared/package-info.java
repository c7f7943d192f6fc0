/** What front ends have in common: the tie between a socket and a link, its timers, and RabbitMQ's addresses. */
@NullMarked
package io.millrace.protocol.shared;

import org.jspecify.annotations.NullMarked;
