/** Logs and objects that outlive the process, and the checkpoints that write them. It starts no thread. */
@NullMarked
package io.millrace.store;

import org.jspecify.annotations.NullMarked;
