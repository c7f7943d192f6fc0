package io.millrace.protocol.aws.kinesis;

import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.StreamView;
import io.millrace.node.Link;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Input;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the parameters that several actions have. */
final class Parameters {
    private static final String RESOURCE = "stream/";

    private Parameters() {}

    static String arn(AwsRequest request, String stream) {
        return request.settings().arn("kinesis", RESOURCE + stream);
    }

    /** By its name, its ARN or both. */
    static String streamName(AwsRequest request) {
        String name = request.input().text("StreamName");
        String arn = request.input().text(request.input().text("StreamARN") != null ? "StreamARN" : "ResourceARN");
        if (arn == null) {
            if (name == null) {
                throw KinesisErrors.invalid("The request needs StreamName or StreamARN.");
            }
            return name;
        }
        String resource = request.settings().resourceOf("kinesis", arn);
        if (resource == null || !resource.startsWith(RESOURCE)) {
            throw KinesisErrors.notFound(
                    "Stream " + arn + " not found. ARNs here are like " + arn(request, "NAME") + ".");
        }
        if (name != null && !resource.equals(RESOURCE + name)) {
            throw KinesisErrors.invalid("StreamName and StreamARN name different streams.");
        }
        return resource.substring(RESOURCE.length());
    }

    /** Asks about the stream that the request names, as the cluster has it now. */
    static <T> CompletableFuture<T> askStream(AwsRequest request, Function<StreamView, T> question) {
        return askStream(request, streamName(request), question);
    }

    /** A user with no right to the name is refused, whether or not there is such a stream. */
    static <T> CompletableFuture<T> askStream(AwsRequest request, String name, Function<StreamView, T> question) {
        Link link = request.caller().link();
        return request.caller().queryCurrent(host -> {
            link.rights().requireAny("stream", name);
            StreamView stream = host.stream(StreamRef.named(name));
            if (stream == null) {
                throw KinesisErrors.notFound("Stream " + name + " not found.");
            }
            return question.apply(stream);
        });
    }

    static <T> T required(String parameter, @Nullable T value) {
        if (value == null) {
            throw KinesisErrors.violation(parameter, "be given");
        }
        return value;
    }

    /** A larger limit than the most that an action gives is cut down, as by AWS. */
    static int limit(Input input, String parameter, int most) {
        Integer limit = input.integer(parameter);
        if (limit != null && (limit < 1 || limit > 10_000)) {
            throw KinesisErrors.violation(parameter, "be from 1 to 10000");
        }
        return limit == null ? most : Math.min(limit, most);
    }

    /** To take it and do the work anyway would be the worst answer. */
    static void refuseDryRun(Input input) {
        if (input.flag("DryRun")) {
            throw KinesisErrors.unsupported("DryRun", "dry runs");
        }
    }
}
