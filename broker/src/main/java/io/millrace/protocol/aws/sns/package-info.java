/** SNS: topics, their subscriptions by queues and webhooks, and the courier that serves these. */
@NullMarked
package io.millrace.protocol.aws.sns;

import org.jspecify.annotations.NullMarked;
