/** Clients, their sessions and consumers, and the leases that they hold on messages. */
@NullMarked
package io.millrace.engine.session;

import org.jspecify.annotations.NullMarked;
