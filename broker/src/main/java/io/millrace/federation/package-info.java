/** Links that carry messages between brokers over AMQP 0-9-1. RabbitMQ, whose API sets them up, calls them shovels. */
@NullMarked
package io.millrace.federation;

import org.jspecify.annotations.NullMarked;
