/** A request and its reply. Start with {@code RequestDemo}. */
@NullMarked
package io.millrace.examples.requests;

import org.jspecify.annotations.NullMarked;
