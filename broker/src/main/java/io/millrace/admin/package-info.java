/** The operator's side of a node: its HTTP port. */
@NullMarked
package io.millrace.admin;

import org.jspecify.annotations.NullMarked;
