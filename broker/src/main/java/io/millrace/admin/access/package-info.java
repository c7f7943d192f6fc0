/** The routes for users, virtual hosts, permissions and limits, in the shapes of RabbitMQ's management API. */
@NullMarked
package io.millrace.admin.access;

import org.jspecify.annotations.NullMarked;
