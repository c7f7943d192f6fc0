package io.millrace.protocol.amqp10;

import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Flow;

/** A link on which the client receives, and the credit that it has given. */
abstract class Outgoing extends Endpoint {
    /** Deliveries so far, and credit that was drained. */
    private long deliveryCount;

    /** The delivery count up to which the client has given credit. */
    private long limit;

    private boolean draining;
    private boolean echoOwed;

    Outgoing(AmqpSession session, Attach request, int handle) {
        super(session, request, handle);
    }

    /** The client's credit has changed, or whether its session's window lets anything through. */
    abstract void onRoomChanged();

    boolean settlesOnSend() {
        return true;
    }

    @Override
    final void onAttached() {
        onRoomChanged();
    }

    @Override
    final void onFlow(Flow flow) {
        if (flow.hasLinkCredit()) {
            // Counts wrap around on the wire, and the client's lags behind ours.
            long seen =
                    flow.hasDeliveryCount() ? deliveryCount - ((int) deliveryCount - (int) flow.getDeliveryCount()) : 0;
            limit = seen + flow.getLinkCredit();
            draining = flow.getDrain();
        }
        echoOwed |= flow.getEcho();
        if (isAttached()) {
            onRoomChanged();
        }
    }

    @Override
    CompletableFuture<?> tearDown() {
        session.transfers().forget(this);
        return done();
    }

    final long limit() {
        return limit;
    }

    final long credit() {
        return Math.max(0, limit - deliveryCount);
    }

    /** Whether a delivery could go out now. */
    final boolean hasRoom() {
        return isAttached() && credit() > 0 && !session.transfers().isHeldUp();
    }

    final boolean isDraining() {
        return draining;
    }

    /** Whether the client waits for a {@link #report}. */
    final boolean owesReport() {
        return draining || echoOwed;
    }

    /** Counts a delivery that is about to be sent, or ends the link and returns false if the client cannot take it. */
    final boolean startDelivery(long bytes) {
        long most = request.getMaxMessageSize() == null
                ? 0
                : request.getMaxMessageSize().longValue();
        if (most > 0 && bytes > most) {
            fail(Condition.MESSAGE_TOO_LARGE.because(
                    "the next message has " + bytes + " bytes, and the receiver takes " + most));
            return false;
        }
        deliveryCount++;
        return true;
    }

    /** Sends a message that needs no settlement. */
    final void sendWhole(byte[] message) {
        if (startDelivery(message.length)) {
            session.transfers().send(this, deliveryCount, Transfers.Part.WHOLE, message);
        }
    }

    /** Uses up the credit that is left below this limit, and returns how much that was. */
    final long drainTo(long reached) {
        long unused = Math.max(0, Math.min(reached, limit) - deliveryCount);
        deliveryCount += unused;
        return unused;
    }

    /** Tells the client where the link stands, after the deliveries so far. */
    final void report(long available) {
        Flow flow = new Flow()
                .setHandle(handle())
                .setDeliveryCount((int) deliveryCount)
                .setLinkCredit(Math.min(credit(), 0xFFFF_FFFFL))
                .setAvailable(Math.min(available, Integer.MAX_VALUE))
                .setDrain(draining);
        echoOwed = false;
        draining &= credit() > 0;
        session.transfers().inTurn(this, () -> session.sendFlow(flow));
    }

    /** For a link that knows by itself that it has sent what it can. */
    final void reportIfOwed(long available) {
        if (owesReport() && isAttached() && !session.transfers().isHeldUp()) {
            if (draining) {
                drainTo(limit);
            }
            report(available);
        }
    }
}
