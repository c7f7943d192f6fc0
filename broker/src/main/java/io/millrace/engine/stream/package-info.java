/** Streams: partitioned logs that keep their records whoever has read them. */
@NullMarked
package io.millrace.engine.stream;

import org.jspecify.annotations.NullMarked;
