package io.millrace.protocol.amqp10;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.amqp.AmqpException;
import com.rabbitmq.client.amqp.Connection;
import com.rabbitmq.client.amqp.ConsumerBuilder;
import com.rabbitmq.client.amqp.Environment;
import com.rabbitmq.client.amqp.Management;
import com.rabbitmq.client.amqp.Message;
import com.rabbitmq.client.amqp.Publisher;
import com.rabbitmq.client.amqp.impl.AmqpEnvironmentBuilder;
import io.millrace.server.TestServer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** RabbitMQ's own client for AMQP 1.0. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RabbitClientTest {
    private TestServer server;
    private Environment environment;
    private Connection connection;
    private Management management;

    @BeforeAll
    void start(@TempDir Path data) {
        server = new TestServer(data);
        environment = new AmqpEnvironmentBuilder().build();
        connection = environment
                .connectionBuilder()
                .host(TestServer.HOST)
                .port(server.port())
                .build();
        management = connection.management();
    }

    @AfterAll
    void stop() {
        environment.close();
        server.close();
    }

    @Test
    void queuesAreDeclaredShownPurgedAndDeleted() throws Exception {
        String name = "a queue/with+signs";
        Management.QueueInfo made = management
                .queue(name)
                .type(Management.QueueType.QUORUM)
                .maxLength(5)
                .declare();
        assertThat(List.of(made.name(), made.type(), made.durable(), made.exclusive()))
                .containsExactly(name, Management.QueueType.QUORUM, true, false);
        assertThatThrownBy(() -> management
                        .queue(name)
                        .type(Management.QueueType.QUORUM)
                        .maxLength(6)
                        .declare())
                .isInstanceOf(AmqpException.class)
                .hasMessageContaining("409");
        Publisher publisher = connection.publisherBuilder().queue(name).build();
        assertThat(publish(publisher, publisher.message())).isEqualTo(Publisher.Status.ACCEPTED);

        Management.QueueInfo shown = management.queueInfo(name);
        assertThat(shown.messageCount()).isOne();
        assertThat(shown.arguments()).containsEntry("x-max-length", 5L);
        assertThat(management.queuePurge(name).messageCount()).isOne();
        management.queueDelete(name);
        assertThatThrownBy(() -> management.queueInfo(name))
                .isInstanceOf(AmqpException.AmqpEntityDoesNotExistException.class);
        assertThat(management.queue().exclusive(true).declare().exclusive()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void bindingsAreMadeAndRemoved(boolean withArguments) throws Exception {
        Map<String, Object> arguments = withArguments ? Map.of("a", 1, "b", "c") : Map.of();
        management.exchange("outer").type("direct").declare();
        management.exchange("inner").type("fanout").declare();
        String queue = management.queue().exclusive(true).declare().name();
        management
                .binding()
                .sourceExchange("outer")
                .destinationExchange("inner")
                .key("k &;=")
                .arguments(arguments)
                .bind();
        management
                .binding()
                .sourceExchange("inner")
                .destinationQueue(queue)
                .arguments(arguments)
                .bind();
        Publisher publisher =
                connection.publisherBuilder().exchange("outer").key("k &;=").build();
        assertThat(publish(publisher, publisher.message())).isEqualTo(Publisher.Status.ACCEPTED);

        management
                .unbind()
                .sourceExchange("outer")
                .destinationExchange("inner")
                .key("k &;=")
                .arguments(arguments)
                .unbind();
        assertThat(publish(publisher, publisher.message())).isEqualTo(Publisher.Status.RELEASED);
        management.exchangeDelete("inner");
        assertThatThrownBy(() -> connection.publisherBuilder().exchange("inner").build())
                .isInstanceOf(AmqpException.AmqpEntityDoesNotExistException.class);
    }

    @Test
    void aPausedConsumerGetsNothingUntilItGoesOn() throws Exception {
        management.queue("paused").declare();
        BlockingQueue<Message> received = new LinkedBlockingQueue<>();
        var consumer = connection
                .consumerBuilder()
                .queue("paused")
                .priority(3)
                .messageHandler((context, message) -> {
                    context.accept();
                    received.add(message);
                })
                .build();
        consumer.pause();
        Publisher publisher = connection.publisherBuilder().queue("paused").build();
        publish(publisher, publisher.message().messageId(7L));
        assertThat(management.queueInfo("paused").messageCount()).isOne();

        consumer.unpause();
        assertThat(next(received).messageIdAsLong()).isEqualTo(7);
    }

    @Test
    void aStreamIsReadFromAnOffsetAndThroughFilters() throws Exception {
        assertThat(management.queue("log").stream().queue().declare().type()).isEqualTo(Management.QueueType.STREAM);
        Publisher publisher = connection.publisherBuilder().queue("log").build();
        for (int n = 0; n < 5; n++) {
            publish(publisher, publisher.message().property("n", n).subject(n == 1 ? "odd_one" : "oddXone"));
        }

        assertThat(firstOffset(stream -> stream.offset(ConsumerBuilder.StreamOffsetSpecification.FIRST)))
                .isEqualTo(0L);
        assertThat(firstOffset(stream -> stream.offset(3))).isEqualTo(3L);
        assertThat(firstOffset(stream -> stream.offset(Instant.now().minusSeconds(3_600))))
                .isEqualTo(0L);
        assertThat(firstOffset(stream -> stream.offset(0).filter().property("n", 4).stream()))
                .isEqualTo(4L);
        assertThat(firstOffset(stream -> stream.offset(0).filter().subject("&p:odd_").stream()))
                .isEqualTo(1L);
    }

    @Test
    void aRequesterHearsFromItsResponder() throws Exception {
        management.queue("requests").declare();
        var responder = connection
                .responderBuilder()
                .requestQueue("requests")
                .handler((context, request) -> context.message(request.body()))
                .build();
        try (var requester = connection
                .requesterBuilder()
                .requestAddress()
                .queue("requests")
                .requester()
                .build()) {
            assertThat(requester
                            .publish(requester.message(new byte[] {7}))
                            .get(20, TimeUnit.SECONDS)
                            .body())
                    .containsExactly(7);
        }
        responder.close();
    }

    private Object firstOffset(UnaryOperator<ConsumerBuilder.StreamOptions> choices) throws InterruptedException {
        BlockingQueue<Message> received = new LinkedBlockingQueue<>();
        ConsumerBuilder builder =
                connection.consumerBuilder().queue("log").messageHandler((context, message) -> received.add(message));
        var consumer = choices.apply(builder.stream()).builder().build();
        Object offset = next(received).annotation("x-stream-offset");
        consumer.close();
        return offset;
    }

    private static Message next(BlockingQueue<Message> received) throws InterruptedException {
        return requireNonNull(received.poll(20, TimeUnit.SECONDS), "no message came");
    }

    private static Publisher.Status publish(Publisher publisher, Message message) throws Exception {
        CompletableFuture<Publisher.Status> status = new CompletableFuture<>();
        publisher.publish(message, context -> status.complete(context.status()));
        return status.get(20, TimeUnit.SECONDS);
    }
}
