/** The door: who a client is, and whether it may do what it asks. */
@NullMarked
package io.millrace.node.access;

import org.jspecify.annotations.NullMarked;
