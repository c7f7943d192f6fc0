package io.millrace.protocol.aws.sns;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.engine.view.HostView;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.AwsSettings;
import io.millrace.protocol.aws.Output;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lists topics and subscriptions, a page at a time. A token names the first item of the next page. */
final class Listings {
    private static final int PAGE = 100;
    private static final String TOKEN = "NextToken";
    private static final Shape TOPICS = Shape.list("Topics", "Topics.member");
    private static final Shape SUBSCRIPTIONS = Shape.list("Subscriptions", "Subscriptions.member");

    private record Position(String topic, String id) {
        static Position of(AwsRequest request) {
            byte[] token = request.input().binary(TOKEN);
            String[] parts = (token == null || token.length == 0 ? ":" : new String(token, UTF_8)).split(":", 2);
            if (parts.length < 2) {
                throw SnsErrors.invalid(TOKEN);
            }
            return new Position(parts[0], parts[1]);
        }

        void writeAsToken(Output out) {
            out.binary(TOKEN, (topic + ":" + id).getBytes(UTF_8));
        }
    }

    private record Row(String topic, SubscriptionState subscription) {}

    private Listings() {}

    static CompletableFuture<Result> topics(AwsRequest request) {
        Position start = Position.of(request);
        return request.caller()
                .queryCurrent(host -> topicsFrom(host, start)
                        .map(TopicState::name)
                        .limit(PAGE + 1L)
                        .toList())
                .thenApply(names -> page(
                        TOPICS,
                        names,
                        name -> new Position(name, ""),
                        (name, out) -> out.text(Arns.TOPIC, Arns.of(request.settings(), name))));
    }

    static CompletableFuture<Result> subscriptions(AwsRequest request) {
        Position start = Position.of(request);
        return request.caller()
                .queryCurrent(host -> rows(topicsFrom(host, start), start))
                .thenApply(rows -> page(request.settings(), rows));
    }

    static CompletableFuture<Result> subscriptionsOfTopic(AwsRequest request) {
        Position start = Position.of(request);
        return Arns.topic(request, Arns.TOPIC)
                .thenApply(topic -> page(request.settings(), rows(Stream.of(topic), start)));
    }

    private static Stream<TopicState> topicsFrom(HostView host, Position start) {
        return host.topics().from(start.topic()).filter(topic -> Arns.isTopicName(topic.name()));
    }

    private static List<Row> rows(Stream<TopicState> topics, Position start) {
        return topics.flatMap(topic ->
                        topic
                                .subscriptions()
                                .tailMap(topic.name().equals(start.topic()) ? start.id() : "", true)
                                .values()
                                .stream()
                                .map(subscription -> new Row(topic.name(), subscription)))
                .limit(PAGE + 1L)
                .toList();
    }

    private static Result page(AwsSettings settings, List<Row> rows) {
        return page(
                SUBSCRIPTIONS,
                rows,
                row -> new Position(row.topic(), row.subscription().id()),
                (row, out) -> {
                    SubscriptionState subscription = row.subscription();
                    out.text(
                                    Arns.SUBSCRIPTION,
                                    subscription.isPending()
                                            ? "PendingConfirmation"
                                            : Arns.of(settings, row.topic(), subscription.id()))
                            .text("Owner", settings.account())
                            .text("Protocol", SubscriptionAttributes.protocol(subscription))
                            .text("Endpoint", Endpoint.shown(subscription))
                            .text(Arns.TOPIC, Arns.of(settings, row.topic()));
                });
    }

    private static <T> Result page(
            Shape list, List<T> items, Function<T, Position> positionOf, BiConsumer<T, Output> writer) {
        return out -> {
            out.structures(list, items.subList(0, Math.min(PAGE, items.size())), writer);
            if (items.size() > PAGE) {
                positionOf.apply(items.get(PAGE)).writeAsToken(out);
            }
        };
    }
}
