package io.millrace.protocol.kafka.group;

import static io.millrace.engine.command.Refusal.Reason.NOT_COORDINATOR;
import static io.millrace.engine.command.Refusal.Reason.UNKNOWN_GROUP;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.group.ClientInfo;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.Outcomes;
import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.MembershipView;
import io.millrace.engine.view.NodeView;
import io.millrace.node.access.Rights;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.KafkaErrors;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.kafka.common.errors.InvalidGroupIdException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** What the handlers of all requests about groups check. */
public final class Coordination {
    /** Other clients are sent these texts, so they must fit the protocol's strings in any encoding. */
    private static final int MAX_NAME_LENGTH = 4_096;

    private Coordination() {}

    /** Asks this node's replica. It may lag, so before a refusal stands it is asked again behind a barrier. */
    public static <T> CompletableFuture<T> ask(ApiCall call, Function<HostView, T> question) {
        return call.caller()
                .query(question)
                .exceptionallyCompose(failure -> call.caller().queryCurrent(question));
    }

    public static boolean isCoordinator(ApiCall call, HostView host, String group) {
        NodeView coordinator = host.coordinator(group);
        return coordinator != null && coordinator.node() == call.peer().node().id();
    }

    /** Refuses a group that another node coordinates. */
    public static @Nullable GroupView find(ApiCall call, HostView host, String group) {
        call.rights().requireAny(Rights.GROUP, group);
        if (!isCoordinator(call, host, group)) {
            throw NOT_COORDINATOR.because("another node coordinates group '" + group + "'");
        }
        return host.groups().find(group);
    }

    /** The same, and refuses a group that is missing or of another type. */
    public static MembershipView require(ApiCall call, HostView host, String group, GroupType type) {
        GroupView found = find(call, host, group);
        if (found == null) {
            throw UNKNOWN_GROUP.because("Group " + group + " not found.");
        }
        if (found.membership().type() != type) {
            throw UNKNOWN_GROUP.because("Group " + group + " is not a " + type.label() + " group.");
        }
        return found.membership();
    }

    public static String groupId(String id) {
        if (id.isEmpty() || id.length() > MAX_NAME_LENGTH) {
            throw new InvalidGroupIdException("a group id must have from 1 to " + MAX_NAME_LENGTH + " characters");
        }
        return id;
    }

    /** A text that the engine will keep. Null becomes empty. */
    public static String name(@Nullable String text) {
        if (text != null && text.length() > MAX_NAME_LENGTH) {
            throw new InvalidRequestException("an id or a name may have " + MAX_NAME_LENGTH + " characters");
        }
        return Objects.requireNonNullElse(text, "");
    }

    /** The topics of a subscription, sorted. Null stands for no change. */
    public static @Nullable List<String> topics(ApiCall call, @Nullable List<String> names) {
        if (names == null) {
            return null;
        }
        List<String> topics =
                names.stream().map(Coordination::name).sorted().distinct().toList();
        topics.forEach(topic -> call.rights().requireAny("stream", topic));
        return topics;
    }

    public static MemberRef member(String id, @Nullable String instance) {
        return new MemberRef(name(id), name(instance));
    }

    public static ClientInfo client(ApiCall call) {
        return new ClientInfo(
                name(call.header().clientId()),
                "/" + call.peer().address().getAddress().getHostAddress());
    }

    public static @Nullable String nullIfEmpty(String text) {
        return text.isEmpty() ? null : text;
    }

    /** The error for one item of a request. */
    public static Errors error(Outcomes outcomes, int position) {
        Refusal.Reason reason = outcomes.refusedByPosition().get(position);
        return reason == null ? Errors.NONE : KafkaErrors.of(reason);
    }
}
