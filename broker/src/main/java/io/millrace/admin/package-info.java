/** The operator's side of a node: its HTTP port, and the commands that call it. */
@NullMarked
package io.millrace.admin;

import org.jspecify.annotations.NullMarked;
