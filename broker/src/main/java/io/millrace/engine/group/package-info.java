/** Groups of readers: their members, the division of partitions among them, and their offsets. */
@NullMarked
package io.millrace.engine.group;

import org.jspecify.annotations.NullMarked;
