/** A load generator for any broker. It is only a client, and uses no other part of Millrace. */
@NullMarked
package io.millrace.bench;

import org.jspecify.annotations.NullMarked;
