/** A message as every protocol and the engine see it. */
@NullMarked
package io.millrace.message;

import org.jspecify.annotations.NullMarked;
