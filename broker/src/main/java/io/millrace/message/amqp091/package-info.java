/** The stored form of a message that arrived by AMQP 0-9-1: its content properties and field tables. */
@NullMarked
package io.millrace.message.amqp091;

import org.jspecify.annotations.NullMarked;
