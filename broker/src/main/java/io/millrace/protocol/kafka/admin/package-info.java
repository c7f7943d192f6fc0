/** The requests of administrators and their tools, other than those about groups. */
@NullMarked
package io.millrace.protocol.kafka.admin;

import org.jspecify.annotations.NullMarked;
