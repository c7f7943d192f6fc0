/** The compact binary form of everything that Millrace stores. */
@NullMarked
package io.millrace.codec;

import org.jspecify.annotations.NullMarked;
