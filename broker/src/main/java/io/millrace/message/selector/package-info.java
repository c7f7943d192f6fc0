/** Conditions on a message's properties, in the subset of SQL-92 that JMS defines. */
@NullMarked
package io.millrace.message.selector;

import org.jspecify.annotations.NullMarked;
