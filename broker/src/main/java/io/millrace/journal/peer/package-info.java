/** The connections between the nodes of a cluster. It does not look inside their messages. */
@NullMarked
package io.millrace.journal.peer;

import org.jspecify.annotations.NullMarked;
