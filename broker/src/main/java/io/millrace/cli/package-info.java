/** The commands that call a node over its HTTP port. */
@NullMarked
package io.millrace.cli;

import org.jspecify.annotations.NullMarked;
