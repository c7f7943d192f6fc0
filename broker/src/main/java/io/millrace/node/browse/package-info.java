/** Looks through a queue or stream, off the engine's thread, and repairs what it finds. */
@NullMarked
package io.millrace.node.browse;

import org.jspecify.annotations.NullMarked;
