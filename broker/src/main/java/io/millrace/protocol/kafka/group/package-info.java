/** Consumer groups: both protocols of membership, offsets, and their administration. */
@NullMarked
package io.millrace.protocol.kafka.group;

import org.jspecify.annotations.NullMarked;
