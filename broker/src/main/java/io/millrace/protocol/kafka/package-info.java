/** The Kafka protocol's sockets and framing. Its subpackages answer the requests. */
@NullMarked
package io.millrace.protocol.kafka;

import org.jspecify.annotations.NullMarked;
