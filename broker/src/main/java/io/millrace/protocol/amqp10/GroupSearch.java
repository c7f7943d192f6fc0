package io.millrace.protocol.amqp10;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.engine.command.Consume;
import io.millrace.engine.command.queue.MessageState;
import io.millrace.engine.command.queue.Ref;
import io.millrace.message.Fields;
import io.millrace.message.Neutral;
import io.millrace.message.Value;
import io.millrace.message.selector.Selector;
import io.millrace.node.browse.Browser;
import io.millrace.node.browse.Filter;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.qpid.protonj2.types.Symbol;
import org.jspecify.annotations.Nullable;

/** Finds a group of a queue for one receiver alone, as Service Bus's clients ask for a session. */
final class GroupSearch {
    private static final Symbol TIMEOUT = Symbol.valueOf("com.microsoft:timeout");
    private static final long DEFAULT_TIMEOUT_MILLIS = 60_000;
    private static final Duration PAUSE = Duration.ofMillis(250);

    /** One look goes through this many messages, and no bodies. The next goes on where it stopped. */
    private static final Browser.Size LOOK = new Browser.Size(1_000, 1 << 20, 0);

    private final Endpoint link;
    private final String queue;
    private final Sources.Start start;
    private final long deadlineMillis;

    GroupSearch(Endpoint link, String queue, Sources.Start start) {
        this.link = link;
        this.queue = queue;
        this.start = start;
        Map<Symbol, Object> properties = link.request.getProperties();
        long timeoutMillis = properties != null && properties.get(TIMEOUT) instanceof Number given
                ? given.longValue()
                : DEFAULT_TIMEOUT_MILLIS;
        this.deadlineMillis = link.conversation.link().wallMillis() + timeoutMillis;
    }

    /** Returns the group that it has locked. */
    CompletableFuture<String> lock(String group) {
        Fields arguments = Fields.EMPTY
                .with(Selector.ARGUMENT, Value.of("JMSXGroupID = " + Filters.quote(group)))
                .with(Consume.SOLE_SELECTOR, Value.of(true));
        return start.consume(queue, false, arguments).handle((started, failure) -> {
            if (failure != null) {
                throw Nodes.is(failure, Condition.LOCKED)
                        ? Condition.GROUP_LOCKED.because("another receiver has the session '" + group + "'")
                        : AmqpException.of(failure);
            }
            return group;
        });
    }

    /** The same for any group that has a message and no receiver. It waits for one as long as the client has asked. */
    CompletableFuture<String> lockAny() {
        CompletableFuture<String> locked = new CompletableFuture<>();
        look(null, locked);
        return locked;
    }

    private void look(@Nullable Ref from, CompletableFuture<String> locked) {
        if (link.isAbandoned() || link.conversation.link().wallMillis() > deadlineMillis) {
            locked.completeExceptionally(
                    Condition.TIMEOUT.because("no session of '" + queue + "' became free in time"));
            return;
        }
        Browser.Scope scope = new Browser.Scope(from, Browser.Scope.ALL_LANES, 0);
        var unused = link.conversation
                .browse(queue, browser -> browser.search(Filter.of(EnumSet.of(MessageState.READY)), scope, LOOK))
                .thenCompose(page -> tryEach(groupsOf(page)).thenAccept(group -> {
                    if (group.isPresent()) {
                        locked.complete(group.get());
                    } else {
                        var unusedWait = link.conversation
                                .connection()
                                .after(page.next() == null ? PAUSE : Duration.ZERO)
                                .thenRun(() -> look(page.next(), locked));
                    }
                }))
                .exceptionally(failure -> {
                    locked.completeExceptionally(failure);
                    return null;
                });
    }

    private CompletableFuture<Optional<String>> tryEach(Iterator<String> groups) {
        if (!groups.hasNext()) {
            return completedFuture(Optional.empty());
        }
        return lock(groups.next())
                .thenApply(Optional::of)
                .exceptionallyCompose(
                        failure -> Nodes.is(failure, Condition.GROUP_LOCKED) ? tryEach(groups) : failedFuture(failure));
    }

    private static Iterator<String> groupsOf(Browser.Page page) {
        return page.messages().stream()
                .flatMap(sighting -> Stream.ofNullable(
                        sighting.message().envelope().sent().headers().get(Neutral.GROUP)))
                .map(Value::toString)
                .distinct()
                .iterator();
    }
}
