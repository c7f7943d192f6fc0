/** Looks into Kafka's record batches. */
@NullMarked
package io.millrace.message.kafka;

import org.jspecify.annotations.NullMarked;
