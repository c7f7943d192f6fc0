/** The kind of socket that every port and every outgoing call uses. */
@NullMarked
package io.millrace.net;

import org.jspecify.annotations.NullMarked;
