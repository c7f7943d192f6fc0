/** Exchanges and bindings: which queues a message goes to. */
@NullMarked
package io.millrace.engine.routing;

import org.jspecify.annotations.NullMarked;
