/** One publish reaches a person by e-mail, SMS and push. Start with {@code NotificationDemo}. */
@NullMarked
package io.millrace.examples.notifications;

import org.jspecify.annotations.NullMarked;
