package io.millrace.protocol.amqp10;

import io.millrace.codec.MalformedException;
import io.millrace.engine.command.RefusedException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** A link on which the client sends: its credit, and the gathering of each message from its frames. */
abstract class Incoming extends Endpoint {
    private final int fullCredit;

    private int deliveryCount;
    private int credit;

    /** Messages that have arrived, and that are not yet dealt with. */
    private int underWay;

    /** The delivery whose frames are arriving. */
    private @Nullable Arrival arriving;

    private byte[] gathered = {};
    private int gatheredBytes;

    /** One delivery of the client's. */
    static final class Arrival {
        final int id;
        final long format;
        boolean settled;

        @Nullable
        DeliveryState state;

        Arrival(Transfer first) {
            this.id = (int) first.getDeliveryId();
            this.format = first.getMessageFormat();
        }
    }

    Incoming(AmqpSession session, Attach request, int handle, int fullCredit) {
        super(session, request, handle);
        this.fullCredit = fullCredit;
        this.deliveryCount = (int) request.getInitialDeliveryCount();
    }

    /**
     * A message is whole, from {@code from} to the array's end. It must lead to one {@link #finish} or {@link #refuse}, unless it
     * throws.
     */
    abstract void onMessage(Arrival arrival, byte[] bytes, int from);

    @Override
    final void onAttached() {
        grantCredit();
    }

    @Override
    final void onFlow(Flow flow) {
        if (flow.getEcho() && isAttached()) {
            sendFlow();
        }
    }

    @Override
    CompletableFuture<?> tearDown() {
        if (arriving != null) {
            conversation.transactions().spoil(arriving.state, whyEnded());
        }
        dropGathered();
        return done();
    }

    /** Returns false if the frame has to wait. */
    final boolean onTransfer(Transfer transfer, byte[] frame, int payloadAt) {
        try {
            if (!isAttached()) {
                // The client may not know yet that the link has ended. If it has yet to begin, it has no credit.
                throw Condition.TRANSFER_LIMIT_EXCEEDED.because("a message was sent without credit");
            }
            return take(transfer, frame, payloadAt);
        } catch (AmqpException e) {
            fail(e);
            conversation.transactions().spoil(transfer.getState(), whyEnded());
            return true;
        }
    }

    final void finish(Arrival arrival, DeliveryState outcome) {
        if (!arrival.settled) {
            session.settle(Role.RECEIVER, arrival.id, outcome);
        }
        underWay--;
        grantCredit();
    }

    /** A client that has settled its message can be told only by the end of the link. */
    final void refuse(Arrival arrival, AmqpException why) {
        conversation.transactions().spoil(arrival.state, why);
        if (arrival.settled) {
            fail(why);
        }
        finish(arrival, new Rejected(why.toError()));
    }

    /** Whether a message would add to what the broker stores, and so must wait while that is full. */
    boolean isHeldBack() {
        return false;
    }

    int maxBytes() {
        return conversation.settings().maxWireBytes();
    }

    private boolean take(Transfer transfer, byte[] frame, int payloadAt) {
        if (arriving == null && isHeldBack()) {
            return false;
        }
        int length = frame.length - payloadAt;
        if (length > maxBytes() - gatheredBytes) {
            throw Condition.MESSAGE_TOO_LARGE.because(
                    "a message is larger than the maximum of " + maxBytes() + " bytes");
        }
        boolean isAlone = arriving == null && !transfer.getMore();
        if (!isAlone && !gather(frame, payloadAt, length)) {
            return false;
        }
        Arrival arrival = arriving == null ? begin(transfer) : arriving;
        arrival.settled |= transfer.getSettled();
        arrival.state = transfer.hasState() ? transfer.getState() : arrival.state;
        arriving = transfer.getMore() ? arrival : null;
        if (transfer.getAborted()) {
            dropGathered();
            grantCredit();
        } else if (isAlone) {
            deliver(arrival, frame, payloadAt);
        } else if (arriving == null) {
            // It moves to the end of its array, which spares a copy of the size of the message.
            int from = gathered.length - gatheredBytes;
            System.arraycopy(gathered, 0, gathered, from, gatheredBytes);
            deliver(arrival, gathered, from);
            dropGathered();
        }
        return true;
    }

    private Arrival begin(Transfer first) {
        if (!first.hasDeliveryId()) {
            throw Condition.INVALID_FIELD.because("a delivery's first transfer has no delivery-id");
        }
        if (credit == 0) {
            throw Condition.TRANSFER_LIMIT_EXCEEDED.because("a message was sent without credit");
        }
        credit--;
        deliveryCount++;
        return new Arrival(first);
    }

    private boolean gather(byte[] frame, int from, int length) {
        if (length > gathered.length - gatheredBytes) {
            int capacity = (int) Math.min(maxBytes(), 2L * (gatheredBytes + length));
            if (!conversation.intake().reserve(capacity - gathered.length)) {
                return false;
            }
            gathered = Arrays.copyOf(gathered, capacity);
        }
        if (length > 0) {
            conversation.intake().noteProgress();
        }
        System.arraycopy(frame, from, gathered, gatheredBytes, length);
        gatheredBytes += length;
        return true;
    }

    private void deliver(Arrival arrival, byte[] bytes, int from) {
        underWay++;
        try {
            onMessage(arrival, bytes, from);
        } catch (AmqpException | MalformedException | RefusedException e) {
            refuse(arrival, AmqpException.of(e));
        }
    }

    private void dropGathered() {
        conversation.intake().release(gathered.length);
        gathered = new byte[0];
        gatheredBytes = 0;
        arriving = null;
    }

    private void grantCredit() {
        if (credit + underWay <= fullCredit / 2 && isAttached()) {
            credit = fullCredit - underWay;
            sendFlow();
        }
    }

    private void sendFlow() {
        session.sendFlow(
                new Flow().setHandle(handle()).setDeliveryCount(deliveryCount).setLinkCredit(credit));
    }
}
