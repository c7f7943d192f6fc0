/** The stored form of messages from SQS and SNS, and its mapping to the neutral view. */
@NullMarked
package io.millrace.message.aws;

import org.jspecify.annotations.NullMarked;
