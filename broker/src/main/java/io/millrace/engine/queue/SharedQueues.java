package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;

import io.millrace.codec.Mixer;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.queue.ChangeQueue;
import io.millrace.engine.command.queue.ClearQueue;
import io.millrace.engine.command.queue.DefineQueue;
import io.millrace.engine.command.queue.QueueDefinition;
import io.millrace.engine.command.queue.QueueRef;
import io.millrace.engine.command.queue.SettleLoans;
import io.millrace.engine.view.SharedQueuesView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A virtual host's queues that no client owns, for clients that have no session. */
public final class SharedQueues implements SharedQueuesView {
    private final VirtualHost host;

    public SharedQueues(VirtualHost host) {
        this.host = host;
    }

    @Override
    public List<String> names() {
        return host.shared().stream().map(Queue::name).toList();
    }

    @Override
    public List<String> deadLetterSources(String name) {
        return host.shared().stream()
                .filter(queue -> "".equals(queue.options().deadLetterExchange())
                        && name.equals(queue.options().deadLetterKey()))
                .map(Queue::name)
                .toList();
    }

    @Override
    public @Nullable QueueDefinition definition(String name) {
        Queue queue = findOpen(name);
        return queue == null ? null : definitionOf(queue);
    }

    @Override
    public Counts counts(String name) {
        Queue queue = require(QueueRef.named(name));
        long early = queue.stock().delayedBehind();
        return new Counts(
                queue.stock().backlog() - early,
                queue.stock().out(),
                queue.stock().delayed() + early);
    }

    public QueueDefinition define(DefineQueue request) {
        Queue queue = host.findShared(request.name());
        if (queue == null) {
            DeclareQueue declaration =
                    new DeclareQueue(request.name(), DeclareQueue.Access.SHARED, true, false, request.arguments());
            queue = host.maker().declare(declaration, Queue.NO_OWNER);
            try {
                queue.change(request.change());
            } catch (RefusedException e) {
                queue.delete();
                throw e;
            }
        }
        return definitionOf(queue);
    }

    public Reply change(ChangeQueue request) {
        require(request.queue()).change(request.change());
        return Reply.DONE;
    }

    public Reply clear(ClearQueue request) {
        Queue queue = require(request.queue());
        if (request.delete()) {
            queue.delete();
        } else {
            queue.purge();
        }
        return Reply.DONE;
    }

    public SettleLoans.Result settle(SettleLoans request) {
        return require(request.queue()).loans().settle(request);
    }

    public Queue require(QueueRef ref) {
        Queue queue = find(ref);
        if (queue == null) {
            throw NOT_FOUND.because("no " + host.describeQueue(ref.name()));
        }
        return queue;
    }

    @Nullable
    Queue find(QueueRef ref) {
        Queue queue = findOpen(ref.name());
        boolean isMeant = queue != null
                && (ref.uid() == QueueRef.ANY || ref.uid() == uidOf(queue))
                && (ref.revision() == QueueRef.ANY
                        || ref.revision() == queue.profile().revision());
        return isMeant ? queue : null;
    }

    private QueueDefinition definitionOf(Queue queue) {
        Profile profile = queue.profile();
        return new QueueDefinition(
                new QueueRef(queue.name(), uidOf(queue), profile.revision()),
                profile.createdMillis(),
                profile.changedMillis(),
                QueueOptions.merge(queue.declaration().arguments(), queue.overrides()),
                profile.labels());
    }

    private long uidOf(Queue queue) {
        return Mixer.mix(host.context().progress().identity() + queue.id()) >>> 1 | 1;
    }

    private @Nullable Queue findOpen(String name) {
        return name.startsWith(VirtualHost.MAILBOX_PREFIX) ? null : host.findShared(name);
    }
}
