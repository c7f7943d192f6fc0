package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.policy.ImportDefinitions.QueuePlan;
import io.millrace.engine.command.queue.QueueChange;
import io.millrace.engine.command.stream.ConfigureStream;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.stream.Stream;
import io.millrace.engine.view.QueueInfo;
import io.millrace.message.Fields;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Consumer;

/** Makes a queue or a stream as a file of definitions describes it. */
public record QueueImport(VirtualHost host, QueuePlan plan) {
    /** Refuses unless the one of this name, which exists, is as planned. */
    public void requireSame() {
        QueueInfo existing = new Inventory(host).describe(plan.declaration().name());
        boolean isTheSame = existing != null
                && existing.declaration().equals(plan.declaration())
                && (!existing.isStream()
                        || plan.details() == null
                        || plan.details().equals(existing.details()));
        if (isTheSame) {
            return;
        }
        DeclareQueue declaration = host.maker().withDefaultType(plan.declaration());
        if (!StreamsAsQueues.isMeantBy(declaration)) {
            host.maker().declare(declaration, Queue.NO_OWNER);
        } else if (!StreamsAsQueues.declare(host, declaration).settings().equals(plan.details())
                && plan.details() != null) {
            throw PRECONDITION_FAILED.because("stream '" + declaration.name() + "' has other settings");
        }
    }

    /** As soon as it exists, {@code undo} is given what would delete it again. */
    public void create(Consumer<Runnable> undo) {
        DeclareQueue declaration = host.maker().withDefaultType(plan.declaration());
        SortedMap<String, String> details = plan.details();
        if (declaration.access() != DeclareQueue.Access.SHARED
                || declaration.name().isEmpty()
                || Inventory.isBrokers(declaration.name())) {
            throw PRECONDITION_FAILED.because("only a shared queue with a name of its own can be imported");
        }
        if (StreamsAsQueues.isMeantBy(declaration)) {
            Stream stream = StreamsAsQueues.declare(host, declaration);
            undo.accept(() -> host.streams().delete(stream));
            if (details != null) {
                host.streams()
                        .configure(
                                new ConfigureStream(StreamRef.named(stream.name()), true, List.of(), details, false));
            }
        } else {
            Queue queue = host.maker().declare(declaration, Queue.NO_OWNER);
            undo.accept(queue::delete);
            if (details != null) {
                queue.change(new QueueChange(Fields.EMPTY, details, List.of()));
            }
            queue.markUsed();
        }
    }
}
