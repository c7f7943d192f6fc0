/** Runs a shard: it batches commands into the journal, hands out effects, starts checkpoints and controls the flow. */
@NullMarked
package io.millrace.node;

import org.jspecify.annotations.NullMarked;
