package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;

import io.millrace.engine.command.AttachError;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.queue.Annotate;
import io.millrace.engine.command.queue.CancelRedrive;
import io.millrace.engine.command.queue.PauseQueue;
import io.millrace.engine.command.queue.Repair;
import io.millrace.engine.command.queue.RewindQueue;
import io.millrace.engine.command.queue.StartRedrive;
import io.millrace.engine.core.Arguments;
import io.millrace.engine.stream.Position;
import io.millrace.engine.view.QueueSummary;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import org.jspecify.annotations.Nullable;

/** What an operator does to a queue, and sees of it. */
public final class QueueCalls {
    private QueueCalls() {}

    public static Reply answer(VirtualHost host, long client, Request<?> request) {
        if (request instanceof StartRedrive plan) {
            return host.require(plan.queue(), client).redrives().start(plan);
        }
        if (request instanceof CancelRedrive cancel) {
            return host.require(cancel.queue(), client).redrives().cancel(cancel.id());
        }
        if (request instanceof PauseQueue pause) {
            host.require(pause.queue(), client).setPaused(pause.paused());
        } else {
            rewind(host.require(((RewindQueue) request).queue(), client), ((RewindQueue) request).position());
        }
        return Reply.DONE;
    }

    public static Reply repair(VirtualHost host, long client, Repair request, String actor) {
        return new Repairing(host, client, request, actor).run();
    }

    /** A worker that has a connection's own queue may use another connection to say so. */
    public static Reply annotate(VirtualHost host, Annotate request, String actor) {
        Contents contents = Contents.of(host, request.queue());
        Ledger ledger = contents == null ? null : contents.find(request.ref().lane());
        if (ledger == null || ledger.lane().stateOf(request.ref().offset()) == null) {
            throw NOT_FOUND.because("no message " + request.ref() + " in " + host.describeQueue(request.queue()));
        }
        ledger.attachError(request.ref().offset(), AttachError.cut(request.error()), actor);
        return Reply.DONE;
    }

    public static @Nullable QueueSummary summarise(VirtualHost host, String name) {
        return host.findTarget(name) instanceof Queue queue
                ? new QueueSummary(
                        queue.stock().backlog(),
                        queue.stock().delayed(),
                        queue.stock().out(),
                        queue.audience().size(),
                        queue.isPaused(),
                        queue.redrives().list())
                : null;
    }

    private static void rewind(Queue queue, Value position) {
        Arguments arguments = new Arguments(Fields.EMPTY.with(Position.ARGUMENT, position), queue.describe());
        queue.rewind(Position.of(arguments, queue.nowMillis()));
    }
}
