package io.millrace.protocol.amqp10;

import java.util.BitSet;
import java.util.List;
import org.agrona.collections.Long2ObjectHashMap;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Performative;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** One session: its links, and the counts that its flow frames carry. */
final class AmqpSession {
    /** Links are held back by their credit, so the window need never be. Each flow renews it. */
    private static final int WINDOW = Integer.MAX_VALUE;

    private final Conversation conversation;
    private final int channel;
    private final long clientHandleMax;
    private final Transfers transfers;
    private final Unsettled unsettled = new Unsettled(this);

    /** By the client's handle. */
    private final Long2ObjectHashMap<Endpoint> links = new Long2ObjectHashMap<>();

    /** Those of the links whose detach is not yet sent, or not yet answered. */
    private final BitSet ownHandles = new BitSet();

    private int nextIncomingId;

    /** Set once the client has ended the session. */
    private @Nullable Runnable onEnded;

    AmqpSession(Conversation conversation, int channel, Begin begin) {
        this.conversation = conversation;
        this.channel = channel;
        this.clientHandleMax = begin.hasHandleMax() ? begin.getHandleMax() : Long.MAX_VALUE;
        this.nextIncomingId = (int) begin.getNextOutgoingId();
        this.transfers = new Transfers(this, begin.getIncomingWindow());
    }

    Conversation conversation() {
        return conversation;
    }

    int channel() {
        return channel;
    }

    Transfers transfers() {
        return transfers;
    }

    Unsettled unsettled() {
        return unsettled;
    }

    List<Endpoint> links() {
        return List.copyOf(links.values());
    }

    /** Whether the client has ended it, and so listens to nothing more but our end. */
    boolean isEnding() {
        return onEnded != null;
    }

    void answerBegin(int clientChannel) {
        send(new Begin()
                .setRemoteChannel(clientChannel)
                .setNextOutgoingId(0)
                .setIncomingWindow(WINDOW)
                .setOutgoingWindow(WINDOW)
                .setHandleMax(conversation.settings().maxChannels() - 1));
    }

    /** Returns false if the frame has to wait. */
    boolean onTransfer(Transfer transfer, byte[] frame, int payloadAt) {
        if (!(require(transfer.getHandle()) instanceof Incoming link)) {
            throw Condition.ILLEGAL_STATE.because("a transfer came on a link on which the client receives");
        }
        nextIncomingId++;
        boolean taken = link.onTransfer(transfer, frame, payloadAt);
        nextIncomingId -= taken ? 0 : 1;
        return taken;
    }

    /** Returns false if the frame has to wait. A sender's changes nothing: its message is stored, or on its way there. */
    boolean onDisposition(Disposition disposition) {
        return disposition.getRole() != Role.RECEIVER || unsettled.onDisposition(disposition);
    }

    void onFrame(Performative performative) {
        if (performative instanceof Flow flow) {
            onFlow(flow);
        } else if (performative instanceof Attach attach) {
            onAttach(attach);
        } else if (performative instanceof Detach detach) {
            Endpoint link = require(detach.getHandle());
            links.remove(detach.getHandle());
            conversation.countLinks(-1);
            unsettled.forget(link);
            link.onDetach(detach.getClosed());
        } else {
            throw Condition.ILLEGAL_STATE.because("a second open or begin");
        }
    }

    /** Our end follows once the engine is done with every link. */
    void onEnd(Runnable then) {
        onEnded = then;
        List<Endpoint> left = links();
        links.clear();
        conversation.countLinks(-left.size());
        if (ownHandles.isEmpty()) {
            finish(then);
        }
        left.forEach(link -> link.onDetach(false));
    }

    void freeHandle(int handle) {
        ownHandles.clear(handle);
        if (onEnded != null && ownHandles.isEmpty()) {
            finish(onEnded);
        }
    }

    void send(Performative performative) {
        if (!isEnding()) {
            conversation.out().frame(channel, performative);
        }
    }

    void sendFlow(Flow flow) {
        send(flow.setNextIncomingId(nextIncomingId)
                .setIncomingWindow(WINDOW)
                .setNextOutgoingId(transfers.nextId())
                .setOutgoingWindow(WINDOW));
    }

    /** Settles one delivery. The role is ours. */
    void settle(Role role, int deliveryId, @Nullable DeliveryState state) {
        if (isEnding()) {
            return;
        }
        if (role == Role.RECEIVER && state instanceof Accepted) {
            conversation.out().accept(channel, deliveryId);
        } else {
            conversation.out().settle(channel, role, deliveryId, deliveryId, state);
        }
    }

    private void finish(Runnable then) {
        conversation.out().frame(channel, new End());
        then.run();
    }

    private void onFlow(Flow flow) {
        transfers.onWindow(flow.hasNextIncomingId() ? (int) flow.getNextIncomingId() : 0, flow.getIncomingWindow());
        if (flow.hasHandle()) {
            require(flow.getHandle()).onFlow(flow);
        } else if (flow.getEcho()) {
            sendFlow(new Flow());
        }
    }

    private void onAttach(Attach attach) {
        if (attach.getName() == null || attach.getRole() == null) {
            throw Condition.INVALID_FIELD.because("attach needs a name and a role");
        }
        if (links.containsKey(attach.getHandle())) {
            throw Condition.HANDLE_IN_USE.because("handle " + attach.getHandle() + " is in use");
        }
        int handle = ownHandles.nextClearBit(0);
        if (handle > clientHandleMax) {
            throw Condition.LIMIT_EXCEEDED.because("the session has more links than the client's handle-max allows");
        }
        conversation.countLinks(1);
        ownHandles.set(handle);
        Endpoint link = attach.getRole() == Role.SENDER ? incoming(attach, handle) : outgoing(attach, handle);
        links.put(attach.getHandle(), link);
        link.open();
    }

    private Incoming incoming(Attach attach, int handle) {
        if (attach.hasCoordinator()) {
            return new Controller(this, attach, handle);
        }
        Target target = attach.getTarget();
        return target != null && Service.isAt(target.getAddress())
                ? new Requester(this, attach, handle)
                : new Sender(this, attach, handle);
    }

    private Outgoing outgoing(Attach attach, int handle) {
        Source source = attach.getSource();
        if (source != null && Service.isAt(source.getAddress())) {
            return new Responses(this, attach, handle);
        }
        return source != null && Browsing.isAskedFor(source)
                ? new Browsing(this, attach, handle)
                : new Receiver(this, attach, handle);
    }

    private Endpoint require(long handle) {
        Endpoint link = links.get(handle);
        if (link == null) {
            throw Condition.UNATTACHED_HANDLE.because("no link has the handle " + handle);
        }
        return link;
    }
}
