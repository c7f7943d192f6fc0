/** STOMP 1.0 to 1.2 with RabbitMQ's destinations, over TCP and over WebSocket. */
@NullMarked
package io.millrace.protocol.stomp;

import org.jspecify.annotations.NullMarked;
