/** TLS for every socket, from PEM files. A front end sees only {@link io.millrace.tls.Secured}. */
@NullMarked
package io.millrace.tls;

import org.jspecify.annotations.NullMarked;
