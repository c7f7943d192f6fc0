package io.millrace.examples.spring;

import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.stereotype.Service;

@Service
class Checkout {
    private static final long CONFIRM_MILLIS = 10_000;

    private final RabbitTemplate template;

    Checkout(RabbitTemplate template) {
        this.template = template;
    }

    /** When it returns, the order is on the broker's disk. */
    void place(Order order) {
        template.invoke(channel -> {
            channel.convertAndSend(ShopApplication.ORDERS, order, message -> {
                message.getMessageProperties().setMessageId(order.id()); // A trace finds it by this.
                return message;
            });
            channel.waitForConfirmsOrDie(CONFIRM_MILLIS);
            return order;
        });
    }
}
