package io.millrace.examples.spring;

import org.springframework.amqp.core.Declarables;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.support.converter.Jackson2JsonMessageConverter;
import org.springframework.amqp.support.converter.MessageConverter;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** A shop that ships each order, and asks for a review a day later. It depends on Spring alone. */
@SpringBootApplication(proxyBeanMethods = false)
public class ShopApplication {
    static final String ORDERS = "shop.orders";
    static final String DEAD_ORDERS = "shop.orders.dead";
    static final String REVIEWS = "shop.reviews";

    /** It places two orders, one of them bad, and runs until it is stopped. */
    public static void main(String... args) {
        ConfigurableApplicationContext context = SpringApplication.run(ShopApplication.class, args);
        Checkout checkout = context.getBean(Checkout.class);
        checkout.place(new Order("order-1", "teapot", 2));
        checkout.place(new Order("order-2", "kettle", -1));
    }

    /** Spring returns a message whose listener throws. Here the broker then waits, and gives up after three tries. */
    @Bean
    Declarables queues() {
        return new Declarables(
                QueueBuilder.durable(ORDERS)
                        .withArgument("x-retry-delay", 1_000)
                        .deliveryLimit(2)
                        .deadLetterExchange("")
                        .deadLetterRoutingKey(DEAD_ORDERS)
                        .build(),
                QueueBuilder.durable(DEAD_ORDERS).build(),
                QueueBuilder.durable(REVIEWS).build());
    }

    @Bean
    MessageConverter json() {
        return new Jackson2JsonMessageConverter(Order.class.getPackageName());
    }
}
