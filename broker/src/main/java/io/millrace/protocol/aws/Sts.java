package io.millrace.protocol.aws;

import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The one action of STS that tools ask for before they use another service. */
final class Sts {
    private Sts() {}

    static Service service() {
        return new Service(
                "sts",
                "2011-06-15",
                "https://sts.amazonaws.com/doc/2011-06-15/",
                null,
                Map.of("GetCallerIdentity", Sts::identify),
                refusal -> AwsException.invalidValue(refusal.text()));
    }

    private static CompletableFuture<Result> identify(AwsRequest request) {
        String account = request.settings().account();
        String arn = "arn:" + request.settings().partition() + ":iam::" + account + ":root";
        return CompletableFuture.completedFuture(
                out -> out.text("Arn", arn).text("UserId", account).text("Account", account));
    }
}
