/** The routes that RabbitMQ's management API has too, in its shapes. */
@NullMarked
package io.millrace.admin.management;

import org.jspecify.annotations.NullMarked;
