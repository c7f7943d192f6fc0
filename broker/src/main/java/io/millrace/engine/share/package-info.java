/** Share groups: ledgers over the partitions of streams. Their members are kept by {@code engine.group}. */
@NullMarked
package io.millrace.engine.share;

import org.jspecify.annotations.NullMarked;
