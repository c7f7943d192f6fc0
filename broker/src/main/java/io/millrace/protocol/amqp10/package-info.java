/**
 * AMQP 1.0, with the conventions of RabbitMQ's, JMS's and Service Bus's clients. Qpid protonj2 encodes and decodes performatives.
 * Each link, here an {@code Endpoint}, has a session of its own in the engine.
 */
@NullMarked
package io.millrace.protocol.amqp10;

import org.jspecify.annotations.NullMarked;
