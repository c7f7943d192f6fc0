/** Users, and how much of what is limited they hold. */
@NullMarked
package io.millrace.engine.access;

import org.jspecify.annotations.NullMarked;
