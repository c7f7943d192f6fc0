/** Share groups (KIP-932): members, sessions, records and offsets. */
@NullMarked
package io.millrace.protocol.kafka.share;

import org.jspecify.annotations.NullMarked;
