package io.millrace.access;

import com.rabbitmq.client.Channel;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.PartitionView;
import io.millrace.engine.view.StreamView;
import io.millrace.node.access.Rights;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The things on which one operation is tried, under names that only it uses, and the user who tries. */
record Stage(Site site, Site.Login login, Clients clients, Clients root, String prefix) {
    /** All but {@code new}, {@code transaction} and the default exchange are made beforehand. */
    static final List<String> THINGS =
            List.of("queue", "spare", "exchange", "stream", "topic", "group", "share", "transaction", "new", "default");

    /** Those that stay connected while their user's permissions change. */
    record Clients(Admin kafka, SqsClient sqs, SnsClient sns, KinesisClient kinesis) implements AutoCloseable {
        Clients(Site site, Site.Login login) {
            this(
                    Admin.create(site.kafka(login, "PLAIN")),
                    site.aws(SqsClient.builder(), login),
                    site.aws(SnsClient.builder(), login),
                    site.aws(KinesisClient.builder(), login));
        }

        @Override
        public void close() {
            kafka.close();
            sqs.close();
            sns.close();
            kinesis.close();
        }
    }

    String name(String thing) {
        return thing.equals("default") ? Rights.DEFAULT_EXCHANGE : prefix + thing;
    }

    /** The text with the name of each {@code $thing}. */
    String expand(String text) {
        return text.replace("$", prefix);
    }

    String url(String queue) {
        return "http://localhost/123456789012/" + name(queue);
    }

    String arn(String service, String thing) {
        return "arn:aws:" + service + ":us-east-1:123456789012:" + name(thing);
    }

    TopicPartition partition() {
        return new TopicPartition(name("stream"), 0);
    }

    /** The queue and the stream get a message each, and the default exchange and the other one lead to the queue. */
    void build(Operation operation, Channel channel) throws Exception {
        fill(channel, "queue", Map.of());
        if (operation.uses("spare")) {
            fill(channel, "spare", Map.of());
        }
        if (operation.uses("exchange")) {
            channel.exchangeDeclare(name("exchange"), "topic", true);
            channel.queueBind(name("queue"), name("exchange"), "key");
        }
        if (operation.uses("stream") || operation.uses("group") || operation.uses("share")) {
            fill(channel, "stream", Map.of("x-queue-type", "stream"));
        }
        if (operation.uses("group")) {
            root.kafka()
                    .alterConsumerGroupOffsets(name("group"), Map.of(partition(), new OffsetAndMetadata(0)))
                    .all()
                    .get();
        }
        if (operation.uses("share")) {
            root.kafka()
                    .alterShareGroupOffsets(name("share"), Map.of(partition(), 0L))
                    .all()
                    .get();
        }
        if (operation.uses("topic")) {
            root.sns().createTopic(topic -> topic.name(name("topic")));
            root.sns()
                    .subscribe(to ->
                            to.topicArn(arn("sns", "topic")).protocol("sqs").endpoint(arn("sqs", "queue")));
        }
    }

    /** What a refusal must leave as it is. */
    List<Object> state() throws Exception {
        List<Object> state = site.server.node().query("/", this::state).get();
        for (String exchange : List.of("exchange", "new")) {
            state.add(site.http("GET exchanges/%2F/" + name(exchange) + "/bindings/source", "", Site.ROOT.header())
                    .body());
        }
        return state;
    }

    private List<Object> state(HostView host) {
        List<Object> state = new ArrayList<>();
        for (String thing : THINGS) {
            String name = name(thing);
            StreamView stream = host.stream(StreamRef.named(name));
            state.addAll(Arrays.asList(
                    host.summarise(name),
                    host.declarations().queue(name),
                    host.topics().find(name),
                    host.shares().all(name).stream().map(share -> share.start()).toList(),
                    host.groups().find(name) != null,
                    stream == null ? null : Map.copyOf(stream.settings())));
            for (PartitionView partition : stream == null ? List.<PartitionView>of() : stream.partitions()) {
                state.add(partition.start() + ".." + partition.end());
            }
        }
        return state;
    }

    private void fill(Channel channel, String thing, Map<String, Object> arguments) throws Exception {
        channel.queueDeclare(name(thing), true, false, false, arguments);
        channel.basicPublish("", name(thing), null, new byte[] {'x'});
        channel.waitForConfirmsOrDie();
    }
}
