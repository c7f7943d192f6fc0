/** The command line, the settings, and the wiring that makes a server of the other packages. */
@NullMarked
package io.millrace.server;

import org.jspecify.annotations.NullMarked;
