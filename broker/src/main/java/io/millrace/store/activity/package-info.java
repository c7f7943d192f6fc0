/** What happened to each message, kept after the message is gone. It is this node's own, and no command depends on it. */
@NullMarked
package io.millrace.store.activity;

import org.jspecify.annotations.NullMarked;
