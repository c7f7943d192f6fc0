/** AMQP 0-9-1, as RabbitMQ speaks it. It turns frames into commands and effects into frames. */
@NullMarked
package io.millrace.protocol.amqp091;

import org.jspecify.annotations.NullMarked;
