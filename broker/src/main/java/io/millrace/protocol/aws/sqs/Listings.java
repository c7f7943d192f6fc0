package io.millrace.protocol.aws.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** The actions that list queues, a page at a time, in the order of their names. */
final class Listings {
    private static final Shape QUEUES = Shape.list("QueueUrls", "QueueUrl");
    private static final Shape SOURCES = Shape.list("queueUrls", "QueueUrl");
    private static final int MAX_RESULTS = 1_000;

    private Listings() {}

    static CompletableFuture<Result> queues(AwsRequest request) {
        String prefix = Objects.requireNonNullElse(request.input().text("QueueNamePrefix"), "");
        return request.caller()
                .queryCurrent(host -> host.sharedQueues().names())
                .thenApply(names -> page(request, QUEUES, names, prefix));
    }

    static CompletableFuture<Result> deadLetterSources(AwsRequest request) {
        String name = QueueNames.of(request);
        return request.caller()
                .queryCurrent(host -> host.sharedQueues()
                        .deadLetterSources(QueueActions.require(host, name).name()))
                .thenApply(names -> page(request, SOURCES, names, ""));
    }

    private static Result page(AwsRequest request, Shape shape, List<String> names, String prefix) {
        int asked = Numbers.within(request.input(), "MaxResults", 1, MAX_RESULTS, 0);
        int size = asked == 0 ? MAX_RESULTS : asked;
        String after = lastOfPreviousPage(request.input());
        List<String> found = names.stream()
                .filter(name -> name.startsWith(prefix) && name.compareTo(after) > 0 && QueueNames.isAllowed(name))
                .sorted()
                .limit(size + 1L)
                .toList();
        List<String> urls = found.stream()
                .limit(size)
                .map(name -> QueueNames.url(request, name))
                .toList();
        return out -> {
            // The list of sources is a required member, and that of queues is not.
            if (!urls.isEmpty() || shape.equals(SOURCES)) {
                out.texts(shape, urls);
            }
            if (asked > 0 && found.size() > size) {
                out.binary("NextToken", found.get(size - 1).getBytes(UTF_8));
            }
        };
    }

    private static String lastOfPreviousPage(Input input) {
        byte[] token = input.binary("NextToken");
        String name = token == null ? "" : new String(token, UTF_8);
        if (!name.isEmpty() && !QueueNames.isAllowed(name)) {
            throw AwsException.invalidValue("Invalid NextToken value.");
        }
        return name;
    }
}
