/** A broker for each JUnit test. */
@NullMarked
package io.millrace.junit;

import org.jspecify.annotations.NullMarked;
