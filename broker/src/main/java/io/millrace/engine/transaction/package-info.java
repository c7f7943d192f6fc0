/** Producers' identities, and their transactions across partitions and groups. */
@NullMarked
package io.millrace.engine.transaction;

import org.jspecify.annotations.NullMarked;
