/** The traffic of {@code millrace demo}: a small shop, made of ordinary clients. */
@NullMarked
package io.millrace.demo;

import org.jspecify.annotations.NullMarked;
