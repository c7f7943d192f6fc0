/** The broker inside a Java program. */
@NullMarked
package io.millrace.embedded;

import org.jspecify.annotations.NullMarked;
