/** The AWS port: HTTP, and AWS's JSON and Query protocols. A subpackage for each service gives its actions. */
@NullMarked
package io.millrace.protocol.aws;

import org.jspecify.annotations.NullMarked;
