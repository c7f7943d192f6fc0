/** Regular expressions that users write, matched in a time that no expression can blow up. */
@NullMarked
package io.millrace.codec.regex;

import org.jspecify.annotations.NullMarked;
