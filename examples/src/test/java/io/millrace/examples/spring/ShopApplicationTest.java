package io.millrace.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.embedded.Millrace;
import io.millrace.junit.WithMillrace;
import java.time.Duration;
import java.util.Objects;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@WithMillrace
@SpringBootTest
@DirtiesContext // The application stops before its broker does.
@ExtendWith(OutputCaptureExtension.class)
class ShopApplicationTest {
    private static Millrace broker;

    @Autowired
    private Checkout checkout;

    @Autowired
    private RabbitTemplate template;

    @Autowired
    private RabbitListenerEndpointRegistry listeners;

    @BeforeAll
    static void start(Millrace started) {
        broker = started;
    }

    @DynamicPropertySource
    static void connectToIt(DynamicPropertyRegistry properties) {
        properties.add("spring.rabbitmq.addresses", () -> broker.amqpUri().toString());
    }

    @Test
    void aReviewIsAskedForADayAfterShipping(CapturedOutput log) {
        checkout.place(new Order("order-1", "teapot", 2));
        await().until(() -> log.getOut().contains("Shipped order-1: 2 x teapot"));
        // Once the listeners have stopped, the broker has all that they sent.
        listeners.stop();

        broker.advanceClock(Duration.ofHours(23));
        assertThat(template.receive(ShopApplication.REVIEWS)).isNull();

        broker.advanceClock(Duration.ofHours(1));
        listeners.start();
        await().until(() -> log.getOut().contains("How do you like your teapot?"));
    }

    @Test
    void anOrderThatAlwaysFailsBecomesADeadLetter() {
        Order bad = new Order("order-2", "kettle", -1);
        checkout.place(bad);

        Object dead = await().until(this::deadLetterTwoSecondsLater, Objects::nonNull);

        assertThat(dead).isEqualTo(bad);
    }

    private Object deadLetterTwoSecondsLater() {
        broker.advanceClock(Duration.ofSeconds(2));
        return template.receiveAndConvert(ShopApplication.DEAD_ORDERS);
    }
}
