/** The requests about producers' identities and transactions. */
@NullMarked
package io.millrace.protocol.kafka.transaction;

import org.jspecify.annotations.NullMarked;
