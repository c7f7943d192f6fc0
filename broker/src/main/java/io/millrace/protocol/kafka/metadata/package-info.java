/** The requests by which a client finds its way. */
@NullMarked
package io.millrace.protocol.kafka.metadata;

import org.jspecify.annotations.NullMarked;
