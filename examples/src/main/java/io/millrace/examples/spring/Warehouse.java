package io.millrace.examples.spring;

import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.messaging.Message;
import org.springframework.messaging.handler.annotation.SendTo;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.stereotype.Component;

@Component
class Warehouse {
    private static final Logger LOG = LoggerFactory.getLogger(Warehouse.class);

    /** The broker holds the message that this returns for a day, even if it restarts meanwhile. */
    @RabbitListener(queues = ShopApplication.ORDERS)
    @SendTo(ShopApplication.REVIEWS)
    Message<Order> ship(Order order) {
        if (order.quantity() <= 0) {
            throw new IllegalArgumentException("cannot ship " + order.quantity() + " of " + order.item());
        }
        LOG.info("Shipped {}: {} x {}", order.id(), order.quantity(), order.item());
        return MessageBuilder.withPayload(order)
                .setHeader("x-deliver-after", Duration.ofDays(1).toMillis())
                .build();
    }

    @RabbitListener(queues = ShopApplication.REVIEWS)
    void askForReview(Order order) {
        LOG.info("How do you like your {}?", order.item());
    }
}
