package io.millrace.protocol.aws;

import io.millrace.engine.command.access.Principal;
import io.millrace.node.access.LoginSettings;
import java.util.Locale;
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
        Principal user = request.user();
        // Whoever brings no key of a user is anonymous, or is taken for guest.
        boolean isRoot = !user.isUser() || user.name().equals(LoginSettings.GUEST);
        String arn = "arn:" + request.settings().partition() + ":iam::" + account
                + (isRoot ? ":root" : ":user/" + user.name());
        String id = isRoot ? account : String.format(Locale.ROOT, "AIDA%017d", user.id());
        return CompletableFuture.completedFuture(
                out -> out.text("Arn", arn).text("UserId", id).text("Account", account));
    }
}
