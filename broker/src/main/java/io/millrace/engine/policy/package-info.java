/** Policies, which set the arguments of whatever their patterns match, and runtime parameters. */
@NullMarked
package io.millrace.engine.policy;

import org.jspecify.annotations.NullMarked;
