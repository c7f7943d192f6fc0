package io.millrace.engine.queue;

import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.queue.CancelRedrive;
import io.millrace.engine.command.queue.PauseQueue;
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

    public static @Nullable QueueSummary summarise(VirtualHost host, String name) {
        return host.findTarget(name) instanceof Queue queue
                ? new QueueSummary(
                        queue.backlog(),
                        queue.delayedCount(),
                        queue.outCount(),
                        queue.consumerCount(),
                        queue.isPaused(),
                        queue.redrives().list())
                : null;
    }

    private static void rewind(Queue queue, Value position) {
        Arguments arguments = new Arguments(Fields.EMPTY.with(Position.ARGUMENT, position), queue.describe());
        queue.rewind(Position.of(arguments, queue.nowMillis()));
    }
}
