/** The figures of queues, streams and groups, and the advice that follows from them, as JSON and for Prometheus. */
@NullMarked
package io.millrace.admin.figures;

import org.jspecify.annotations.NullMarked;
