/** The requests that write, read and find records. */
@NullMarked
package io.millrace.protocol.kafka.records;

import org.jspecify.annotations.NullMarked;
