package io.millrace.protocol.kafka.admin;

import io.millrace.engine.command.access.AccessChange;
import io.millrace.engine.command.access.ChangeAccess;
import io.millrace.engine.command.access.ScramCredential;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.access.User;
import io.millrace.engine.view.Directory;
import io.millrace.node.access.Passwords;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Apis;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData.ScramCredentialUpsertion;
import org.apache.kafka.common.message.AlterUserScramCredentialsResponseData;
import org.apache.kafka.common.message.AlterUserScramCredentialsResponseData.AlterUserScramCredentialsResult;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData.CredentialInfo;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData.DescribeUserScramCredentialsResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Lets an administrator see and set users' SCRAM credentials with Kafka's tools. */
final class ScramApis {
    private static final int MAX_SALT_BYTES = 256;

    private record Edit(
            String user, byte mechanism, @Nullable ScramCredentialUpsertion upsertion) {}

    private ScramApis() {}

    static void addTo(Apis apis) {
        apis.serve(
                ApiKeys.DESCRIBE_USER_SCRAM_CREDENTIALS,
                DescribeUserScramCredentialsRequestData.class,
                ScramApis::describe);
        apis.serve(ApiKeys.ALTER_USER_SCRAM_CREDENTIALS, AlterUserScramCredentialsRequestData.class, ScramApis::alter);
    }

    private static CompletableFuture<DescribeUserScramCredentialsResponseData> describe(
            ApiCall call, DescribeUserScramCredentialsRequestData request) {
        call.require(Tag.ADMINISTRATOR);
        return directory(call).thenApply(directory -> {
            Stream<String> names = request.users() == null || request.users().isEmpty()
                    ? directory.users().stream()
                            .filter(user -> !user.password().scram().isEmpty())
                            .map(User::name)
                    : request.users().stream().map(user -> user.name()).distinct();
            return new DescribeUserScramCredentialsResponseData()
                    .setErrorMessage(null)
                    .setResults(names.map(name -> describe(name, directory.user(name)))
                            .toList());
        });
    }

    private static DescribeUserScramCredentialsResult describe(String name, @Nullable User user) {
        var result = new DescribeUserScramCredentialsResult().setUser(name);
        if (user == null || user.password().scram().isEmpty()) {
            return result.setErrorCode(Errors.RESOURCE_NOT_FOUND.code())
                    .setErrorMessage("there is no such user with a SCRAM credential");
        }
        return result.setErrorMessage(null)
                .setCredentialInfos(user.password().scram().stream()
                        .map(each -> new CredentialInfo()
                                .setMechanism(ScramMechanism.fromMechanismName(
                                                each.mechanism().label())
                                        .type())
                                .setIterations(each.iterations()))
                        .toList());
    }

    private static CompletableFuture<AlterUserScramCredentialsResponseData> alter(
            ApiCall call, AlterUserScramCredentialsRequestData request) {
        call.require(Tag.ADMINISTRATOR);
        List<Edit> edits = Stream.concat(
                        request.deletions().stream().map(each -> new Edit(each.name(), each.mechanism(), null)),
                        request.upsertions().stream().map(each -> new Edit(each.name(), each.mechanism(), each)))
                .toList();
        return directory(call).thenCompose(directory -> {
            AlterUserScramCredentialsResponseData response = new AlterUserScramCredentialsResponseData();
            Parts parts = new Parts();
            for (Parts.Part<String, Edit> part : Parts.of(edits, Edit::user)) {
                var result = new AlterUserScramCredentialsResult()
                        .setUser(part.key())
                        .setErrorMessage(null);
                response.results().add(result);
                parts.start(
                        () -> call.caller().call(changes(part, directory.user(part.key()))),
                        error -> result.setErrorCode(error.error().code()).setErrorMessage(error.message()));
            }
            return parts.then(response);
        });
    }

    /** A user who is new has no permissions yet. */
    private static ChangeAccess changes(Parts.Part<String, Edit> part, @Nullable User old) {
        if (part.items().stream().map(Edit::mechanism).distinct().count()
                < part.items().size()) {
            throw Errors.DUPLICATE_RESOURCE.exception("a credential cannot be altered twice in one request");
        }
        if (part.key().isEmpty()) {
            throw Errors.UNACCEPTABLE_CREDENTIAL.exception("a user needs a name");
        }
        return new ChangeAccess(Stream.concat(
                        Stream.of(new AccessChange.PutUser(part.key(), null, null)),
                        part.items().stream().map(edit -> change(edit, old)))
                .toList());
    }

    private static AccessChange change(Edit edit, @Nullable User old) {
        ScramCredential.Mechanism mechanism = switch (ScramMechanism.fromType(edit.mechanism())) {
            case SCRAM_SHA_256 -> ScramCredential.Mechanism.SHA_256;
            case SCRAM_SHA_512 -> ScramCredential.Mechanism.SHA_512;
            case UNKNOWN -> throw Errors.UNSUPPORTED_SASL_MECHANISM.exception();
        };
        ScramCredentialUpsertion set = edit.upsertion();
        if (set == null) {
            if (old == null || old.password().scram(mechanism) == null) {
                throw Errors.RESOURCE_NOT_FOUND.exception("there is no such credential");
            }
            return new AccessChange.SetScram(edit.user(), mechanism, null);
        }
        if (!Passwords.isScramIterations(set.iterations())) {
            throw Errors.UNACCEPTABLE_CREDENTIAL.exception("the iterations must be from "
                    + Passwords.MIN_SCRAM_ITERATIONS + " to " + Passwords.MAX_SCRAM_ITERATIONS);
        }
        if (set.salt().length == 0
                || set.salt().length > MAX_SALT_BYTES
                || set.saltedPassword().length != mechanism.bits() / Byte.SIZE) {
            throw Errors.UNACCEPTABLE_CREDENTIAL.exception("the salt or the salted password has the wrong length");
        }
        return new AccessChange.SetScram(
                edit.user(), mechanism, Passwords.scram(mechanism, set.salt(), set.iterations(), set.saltedPassword()));
    }

    private static CompletableFuture<Directory> directory(ApiCall call) {
        return call.caller().queryCurrent(host -> call.peer().node().directory());
    }
}
