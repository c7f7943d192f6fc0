/**
 * What a query may see of the engine. A query runs between two batches, on the engine's thread, and keeps no view beyond
 * its end.
 */
@NullMarked
package io.millrace.engine.view;

import org.jspecify.annotations.NullMarked;
