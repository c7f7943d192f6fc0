/** What the handlers of all Kafka requests have in common. */
@NullMarked
package io.millrace.protocol.kafka.api;

import org.jspecify.annotations.NullMarked;
