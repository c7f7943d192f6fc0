/** A Spring Boot application on Spring AMQP. Start with {@code ShopApplication}. */
@NullMarked
package io.millrace.examples.spring;

import org.jspecify.annotations.NullMarked;
