/**
 * The replicated journal. SOFAJRaft elects and replicates; this package gives it our files and our connections, and is
 * the only one that knows its types.
 */
@NullMarked
package io.millrace.journal.raft;

import org.jspecify.annotations.NullMarked;
