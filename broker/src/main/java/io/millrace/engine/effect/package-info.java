/** What the engine tells clients. */
@NullMarked
package io.millrace.engine.effect;

import org.jspecify.annotations.NullMarked;
