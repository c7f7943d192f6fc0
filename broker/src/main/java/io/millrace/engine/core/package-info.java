/** What every part of the engine shares: time, timers, the allowance of work, and the way out for effects. */
@NullMarked
package io.millrace.engine.core;

import org.jspecify.annotations.NullMarked;
