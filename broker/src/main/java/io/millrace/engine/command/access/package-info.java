/** Users, their permissions, virtual hosts and limits: the values, and the requests that change them. */
@NullMarked
package io.millrace.engine.command.access;

import org.jspecify.annotations.NullMarked;
