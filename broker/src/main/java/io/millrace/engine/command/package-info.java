/** What front ends and nodes ask of the engine, and its stored form in the journal. */
@NullMarked
package io.millrace.engine.command;

import org.jspecify.annotations.NullMarked;
