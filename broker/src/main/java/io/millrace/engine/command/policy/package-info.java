/** Requests that change policies and runtime parameters, or import definitions. */
@NullMarked
package io.millrace.engine.command.policy;

import org.jspecify.annotations.NullMarked;
