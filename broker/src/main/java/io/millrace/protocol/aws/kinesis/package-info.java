/** Kinesis Data Streams, over the broker's streams. A shard is a partition. */
@NullMarked
package io.millrace.protocol.aws.kinesis;

import org.jspecify.annotations.NullMarked;
