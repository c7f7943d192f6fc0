/** The requests about producers' identities and their transactions. */
@NullMarked
package io.millrace.engine.command.transaction;

import org.jspecify.annotations.NullMarked;
