/** AMQP 1.0's messages, as they are stored: the sender's own bytes, in which sections are found without decoding them. */
@NullMarked
package io.millrace.message.amqp10;

import org.jspecify.annotations.NullMarked;
