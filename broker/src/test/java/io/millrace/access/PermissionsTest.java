package io.millrace.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultConsumer;
import io.millrace.access.Operation.Need;
import io.millrace.engine.command.access.Right;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The table of protocol by operation by permission. An operation is refused, and changes nothing, when its user has every right
 * to every name but one that it needs. It succeeds with only those that it needs.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PermissionsTest {
    private Site site;
    private Site.Login user;
    private Stage.Clients ofUser;
    private Stage.Clients ofRoot;
    private Channel channel;
    private int rows;

    @BeforeAll
    void start(@TempDir Path data) throws Exception {
        site = new Site(data, "express=true");
        // No tag stands in for a permission.
        user = site.addUser("user", "administrator");
        ofUser = new Stage.Clients(site, user);
        ofRoot = new Stage.Clients(site, Site.ROOT);
        channel = site.amqp091(Site.ROOT).createChannel();
        channel.confirmSelect();
    }

    @AfterAll
    void stop() {
        ofUser.close();
        ofRoot.close();
        site.close();
    }

    @Test
    void aChannelCannotGoOnActingAsAnotherUserOnceTheTagIsGone() throws Exception {
        Site.Login actor = site.addUser("actor", "impersonator");
        try (Connection connection = site.amqp091(actor)) {
            Channel acting = connection.createChannel();
            AMQP.BasicProperties asRoot =
                    new AMQP.BasicProperties.Builder().userId("root").build();
            acting.confirmSelect();
            acting.basicPublish("", "nowhere", asRoot, null);
            acting.waitForConfirmsOrDie();

            site.addUser("actor", "");
            acting.basicPublish("", "nowhere", asRoot, null);
            assertThatThrownBy(acting::waitForConfirmsOrDie).hasMessageContaining("user_id property");
        }
    }

    static Stream<Operation> table() {
        return Stream.of(
                        AmqpOperations.ofAmqp091(),
                        AmqpOperations.ofAmqp10(),
                        TextOperations.ofStomp(),
                        TextOperations.ofHttp(),
                        TextOperations.ofTrace(),
                        TextOperations.ofLinks(),
                        KafkaOperations.all(),
                        AwsOperations.ofSqs(),
                        AwsOperations.ofSns(),
                        AwsOperations.ofKinesis())
                .flatMap(List::stream);
    }

    @Test
    void aMemberWhoMayNotSeeAnothersTopicLeavesItsPartitionsAlone() throws Exception {
        Site.Login narrow = site.addUser("narrow", "");
        site.permit(narrow, "", "", "mixed|open");
        for (String topic : List.of("open", "hidden")) {
            channel.queueDeclare(topic, true, false, false, Map.of("x-queue-type", "stream"));
        }
        try (var first = member(Site.ROOT, "hidden");
                var second = member(narrow, "open")) {
            for (var member : List.of(first, second)) {
                await().pollInSameThread()
                        .pollInterval(Duration.ofMillis(1))
                        .until(() -> member.poll(Duration.ofMillis(10)).isEmpty()
                                && !member.assignment().isEmpty());
            }

            var group = ofRoot.kafka()
                    .describeConsumerGroups(List.of("mixed"))
                    .all()
                    .get()
                    .get("mixed");
            assertThat(group.members())
                    .hasSize(2)
                    .allMatch(member -> member.targetAssignment()
                                    .orElseThrow()
                                    .topicPartitions()
                                    .size()
                            == 1);
            assertThatThrownBy(() -> second.committed(Set.of(new TopicPartition("hidden", 0))))
                    .isInstanceOf(TopicAuthorizationException.class);
        }
    }

    @ParameterizedTest
    @MethodSource("table")
    void anOperationNeedsItsRightsAndNoOthers(Operation operation) throws Exception {
        Stage stage = new Stage(site, user, ofUser, ofRoot, "row" + ++rows + "-");
        stage.build(operation, channel);
        List<Object> before = stage.state();

        for (Need missing : operation.needs()) {
            permit(stage, need -> !need.equals(missing));
            Throwable refusal = catchThrowable(() -> operation.attempt().make(stage));

            assertThat(words(refusal)).as("without %s", missing).containsPattern(operation.refusal());
            assertThat(stage.state()).as("without %s", missing).isEqualTo(before);
        }

        permit(stage, operation.needs()::contains);
        operation.attempt().make(stage);
    }

    @Test
    void aConsumerThatLosesItsRightIsEnded() throws Exception {
        channel.queueDeclare("watched", true, false, false, null);
        site.permit(user, "", "", "watched");
        Channel own = site.amqp091(user).createChannel();
        CompletableFuture<Exception> end = new CompletableFuture<>();
        own.addShutdownListener(end::complete);
        own.basicConsume("watched", true, new DefaultConsumer(own));

        site.permit(user, "", "", "");

        assertThat(end.get(20, TimeUnit.SECONDS)).hasMessageContaining("read access to queue 'watched'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"amq.topic", "amq.default"})
    void aTopicPermissionCoversEveryRoutingKeyOfAMessage(String exchange) throws Exception {
        site.permit(user, "", ".*", "");
        site.administer(
                "PUT topic-permissions/%2F/user", "{'exchange':'" + exchange + "','write':'^{username}$','read':''}");
        String publish = "POST exchanges/%2F/" + exchange + "/publish";
        String message = "{'routing_key':'%s','payload':'','properties':{'headers':{'CC':['%s']}}}";

        assertThat(Stream.of(List.of("user", "user"), List.of("other", "user"), List.of("user", "other")))
                .map(keys -> site.http(publish, message.formatted(keys.toArray()), user.header())
                        .status())
                .containsExactly(200, 401, 401);
    }

    @Test
    void aTopicPermissionHoldsForSnsToo() throws Exception {
        String topic = ofRoot.sns().createTopic(r -> r.name("keyed")).topicArn();
        site.permit(user, "", ".*", "");
        ofUser.sns().publish(r -> r.topicArn(topic).message("x"));

        site.administer("PUT topic-permissions/%2F/user", "{'exchange':'keyed','write':'^own$','read':''}");

        assertThat(catchThrowable(
                        () -> ofUser.sns().publish(r -> r.topicArn(topic).message("x"))))
                .hasMessageContaining("write access to topic");
    }

    private void permit(Stage stage, Predicate<Need> isGiven) throws IOException {
        List<String> patterns = Stream.of(Right.CONFIGURE, Right.WRITE, Right.READ)
                .map(right -> Stage.THINGS.stream()
                        .filter(thing -> isGiven.test(new Need(right, thing)))
                        .map(stage::name)
                        .collect(Collectors.joining("|", "^(", ")$")))
                .toList();
        site.permit(user, patterns.get(0), patterns.get(1), patterns.get(2));
    }

    private static String words(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .map(Throwable::toString)
                .collect(Collectors.joining("; "));
    }

    private KafkaConsumer<String, String> member(Site.Login login, String topic) {
        Map<String, Object> settings = site.kafka(login, "PLAIN");
        settings.putAll(Map.of(
                "group.id",
                "mixed",
                "group.protocol",
                "consumer",
                "enable.auto.commit",
                false,
                "fetch.max.wait.ms",
                10));
        var member = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
        member.subscribe(List.of(topic));
        return member;
    }
}
