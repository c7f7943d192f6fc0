package io.millrace.protocol.aws.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.PathSegment;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.regex.Pattern;

/** A queue's name, and the URL that holds it. */
final class QueueNames {
    static final String FIFO_SUFFIX = ".fifo";

    private static final int MAX_LENGTH = 80;
    private static final int ACCOUNT_LENGTH = 12;
    private static final Pattern ALLOWED = Pattern.compile("[A-Za-z0-9_-]+(\\.fifo)?");

    private QueueNames() {}

    /** Whether AWS would allow it. A queue that another protocol has made may have any name. */
    static boolean isAllowed(String name) {
        return name.length() <= MAX_LENGTH && ALLOWED.matcher(name).matches();
    }

    static String url(AwsRequest request, String name) {
        return request.origin() + "/" + request.settings().account() + "/" + PathSegment.escape(name);
    }

    /** The queue that a request is about. The host in its URL is only how the client once reached this server. */
    static String of(AwsRequest request) {
        String given = request.input().text("QueueUrl");
        String url = given == null || given.isEmpty() ? request.path() : given;
        int end = url.endsWith("/") ? url.length() - 1 : url.length();
        if (end == 0) {
            throw AwsException.missing("QueueUrl");
        }
        int slash = url.lastIndexOf('/', end - 1);
        if (slash > 0 && isAnotherAccount(request, url, url.lastIndexOf('/', slash - 1) + 1, slash)) {
            throw SqsErrors.noQueue();
        }
        try {
            return QueryStringDecoder.decodeComponent(url.substring(slash + 1, end), UTF_8);
        } catch (IllegalArgumentException e) {
            throw SqsErrors.noQueue();
        }
    }

    private static boolean isAnotherAccount(AwsRequest request, String url, int from, int to) {
        return to - from == ACCOUNT_LENGTH
                && !url.startsWith(request.settings().account(), from)
                && url.substring(from, to).chars().allMatch(Character::isDigit);
    }
}
