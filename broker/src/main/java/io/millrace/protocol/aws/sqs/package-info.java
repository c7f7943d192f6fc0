/** Amazon SQS: its actions, as requests to the engine. */
@NullMarked
package io.millrace.protocol.aws.sqs;

import org.jspecify.annotations.NullMarked;
