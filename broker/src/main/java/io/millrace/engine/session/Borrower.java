package io.millrace.engine.session;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.queue.Borrow;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.queue.Queue;
import io.millrace.engine.queue.SharedQueues;
import io.millrace.engine.queue.Subscriber;
import io.millrace.engine.queue.Taken;
import io.millrace.message.Delay;
import io.millrace.store.Saved;
import io.millrace.store.activity.Happening;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link Borrow} that has found nothing and waits: a consumer that leaves with its first delivery, or at its deadline. */
public final class Borrower extends Task implements Subscriber {
    private final Client client;
    private final Queue queue;
    private final long ticket;
    private final Borrow request;
    private final long turn;

    private Borrower(Context context, Client client, Queue queue, long ticket, Borrow request) {
        super(context);
        this.client = client;
        this.queue = queue;
        this.ticket = ticket;
        this.request = request;
        this.turn = context.progress().nextTurn();
        runAt(context.nowMillis() + Math.min(request.waitMillis(), Delay.MAX_MILLIS));
    }

    Borrower(Context context, Saved saved, Restored restored) {
        super(context, saved);
        Decoder in = saved.state();
        this.client = restored.get(Client.class, in.number());
        this.queue = restored.get(Queue.class, in.number());
        this.ticket = in.number();
        this.turn = in.number();
        this.request = Borrow.read(in);
    }

    /** Returns null if the answer comes later. */
    public static @Nullable Reply borrow(Client client, long ticket, Borrow request) {
        Queue queue = new SharedQueues(client.host()).require(request.queue());
        List<Taken> taken = queue.loans().take(request);
        if (!taken.isEmpty() || request.waitMillis() <= 0) {
            return lend(client, queue, ticket, request, taken);
        }
        new Borrower(client.context(), client, queue, ticket, request).attach();
        // The batch may have run out of time before it came to a message.
        queue.runSoon();
        return null;
    }

    void attach() {
        client.add(this);
        queue.audience().add(this);
    }

    void stop() {
        end();
        queue.audience().remove(this, false);
    }

    @Override
    public int priority() {
        return 0;
    }

    @Override
    public long turn() {
        return turn;
    }

    @Override
    public boolean isExclusive() {
        return false;
    }

    @Override
    public boolean isPassing() {
        return true;
    }

    @Override
    public boolean hasRoom() {
        return !isDeleted();
    }

    @Override
    public boolean holdsLeases() {
        return false;
    }

    @Override
    public void deliver(Taken message) {
        answer(queue.loans().takeFrom(message, request));
    }

    @Override
    public void onQueueDeleted() {
        end();
        client.answer(ticket, new Refusal(Refusal.Reason.NOT_FOUND, queue.describe() + " was deleted"));
    }

    @Override
    protected void run() {
        answer(List.of());
    }

    @Override
    protected int kind() {
        return Stored.BORROWER;
    }

    @Override
    protected void writeFields(Encoder out) {
        request.write(out.number(client.id()).number(queue.id()).number(ticket).number(turn));
    }

    private void answer(List<Taken> taken) {
        stop();
        client.answer(ticket, lend(client, queue, ticket, request, taken));
    }

    private void end() {
        endTask();
        client.forget(this);
    }

    private static Borrow.Result lend(Client client, Queue queue, long ticket, Borrow request, List<Taken> taken) {
        for (Taken message : taken) {
            client.context().witness().saw(Happening.DELIVERED, message.spot(), client.describe(), "");
            client.emit(new Effect.Enclosure(ticket, message.entry().message()));
        }
        return queue.loans().lend(taken, request);
    }
}
