package io.millrace.protocol.amqp10;

import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.Terminus;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.jspecify.annotations.Nullable;

/** A link on which the client receives the responses of a {@link Service}. */
final class Responses extends Outgoing {
    private record Waiting(byte[] message, Runnable onSent) {}

    /** A request's credit comes back only when its response has left, which bounds these. */
    private final ArrayDeque<Waiting> waiting = new ArrayDeque<>(2);

    Responses(AmqpSession session, Attach request, int handle) {
        super(session, request, handle);
    }

    boolean isOf(String address) {
        return isAttached() && address.equals(request.getSource().getAddress());
    }

    /** A pair of links has one name. A reply-to gives the name or the target. */
    boolean isNamed(String pairName, @Nullable String replyTo) {
        String target = request.<Terminus>getTarget() instanceof Target given ? given.getAddress() : null;
        return pairName.equals(request.getName())
                || (replyTo != null && (replyTo.equals(request.getName()) || replyTo.equals(target)));
    }

    void send(byte[] message, Runnable onSent) {
        if (isAttached()) {
            waiting.add(new Waiting(message, onSent));
            onRoomChanged();
        } else {
            onSent.run();
        }
    }

    @Override
    CompletableFuture<?> setUp(Attach answer) {
        answer.setSource(new Source().setAddress(request.getSource().getAddress()))
                .setSenderSettleMode(SenderSettleMode.SETTLED)
                .setProperties(request.getProperties());
        return done();
    }

    /** The requests have been carried out, and are settled although their responses are lost. */
    @Override
    CompletableFuture<?> tearDown() {
        while (!waiting.isEmpty()) {
            waiting.remove().onSent().run();
        }
        return super.tearDown();
    }

    @Override
    void onRoomChanged() {
        while (hasRoom() && !waiting.isEmpty()) {
            Waiting next = waiting.remove();
            sendWhole(next.message());
            next.onSent().run();
        }
        reportIfOwed(waiting.size());
    }
}
