/** The seam between the broker and its storage, which the simulator fakes. */
@NullMarked
package io.millrace.store.disk;

import org.jspecify.annotations.NullMarked;
