package io.millrace.protocol.amqp10;

import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;
import org.apache.qpid.protonj2.types.transport.Transfer;

/** Sends one session's deliveries as frames, as far as the client's window allows, and holds the rest in order. */
final class Transfers {
    /** What a held step counts as, beside its payload. */
    private static final int STEP_BYTES = 128;

    /** Where a part of a message lies within its delivery. */
    enum Part {
        WHOLE,
        FIRST,
        MIDDLE,
        LAST;

        static Part of(boolean isFirst, boolean isLast) {
            return isFirst ? (isLast ? WHOLE : FIRST) : isLast ? LAST : MIDDLE;
        }
    }

    /** @param attempt returns false if the window shut before it was done */
    private record Step(Outgoing link, int bytes, BooleanSupplier attempt) {}

    private final AmqpSession session;
    private final ArrayDeque<Step> held = new ArrayDeque<>(0);
    private final Transfer transfer = new Transfer();

    private int nextId;
    private int nextDeliveryId;
    private long window;

    Transfers(AmqpSession session, long window) {
        this.session = session;
        this.window = window;
    }

    int nextId() {
        return nextId;
    }

    boolean isHeldUp() {
        return !held.isEmpty();
    }

    /** @param number counts the link's deliveries, and names the lease of one that is not settled */
    void send(Outgoing link, long number, Part part, byte[] payload) {
        Piece piece = new Piece(link, number, part, payload);
        if (isHeldUp() || !piece.write()) {
            hold(new Step(link, payload.length, piece::write));
        }
    }

    /** Sends a frame that must not overtake the link's deliveries. */
    void inTurn(Outgoing link, Runnable sending) {
        if (isHeldUp()) {
            hold(new Step(link, 0, () -> {
                sending.run();
                return true;
            }));
        } else {
            sending.run();
        }
    }

    void onWindow(int clientsNextId, long size) {
        window = size - Integer.toUnsignedLong(nextId - clientsNextId);
        if (isHeldUp()) {
            sendHeld();
        }
    }

    /** Drops what is held for a link that is ending. */
    void forget(Outgoing link) {
        if (isHeldUp()) {
            held.stream().filter(step -> step.link() == link).forEach(step -> count(step, -1));
            held.removeIf(step -> step.link() == link);
            sendHeld();
        }
    }

    private void sendHeld() {
        while (isHeldUp() && held.getFirst().attempt().getAsBoolean()) {
            count(held.removeFirst(), -1);
        }
        if (!isHeldUp()) {
            tellLinks();
        }
    }

    private void hold(Step step) {
        held.add(step);
        count(step, 1);
        if (held.size() == 1) {
            tellLinks();
        }
    }

    private void count(Step step, int sign) {
        session.conversation().backlog().add(sign * (long) (STEP_BYTES + step.bytes()));
    }

    private void tellLinks() {
        for (Endpoint link : session.links()) {
            if (link instanceof Outgoing outgoing && link.isAttached()) {
                outgoing.onRoomChanged();
            }
        }
    }

    /** A part of a message, which takes one frame or more. */
    private final class Piece {
        private final Outgoing link;
        private final long number;
        private final Part part;
        private final byte[] payload;
        private int sent;

        Piece(Outgoing link, long number, Part part, byte[] payload) {
            this.link = link;
            this.number = number;
            this.part = part;
            this.payload = payload;
        }

        boolean write() {
            FrameWriter out = session.conversation().out();
            while (window > 0 && !session.isEnding()) {
                int length = Math.min(payload.length - sent, out.maxPayloadBytes());
                boolean isAll = sent + length == payload.length;
                transfer.reset().setHandle(link.handle());
                if (sent == 0 && (part == Part.WHOLE || part == Part.FIRST)) {
                    startDelivery();
                }
                if (!isAll || part == Part.FIRST || part == Part.MIDDLE) {
                    transfer.setMore(true);
                }
                out.transfer(session.channel(), transfer, payload, sent, length);
                sent += length;
                window--;
                nextId++;
                if (isAll) {
                    return true;
                }
            }
            return session.isEnding();
        }

        private void startDelivery() {
            int id = nextDeliveryId++;
            transfer.setDeliveryId(id)
                    .setDeliveryTag(ServiceBus.lockToken(link.number(), number))
                    .setMessageFormat(0)
                    .setSettled(link.settlesOnSend());
            if (!link.settlesOnSend() && link instanceof Receiver receiver) {
                session.unsettled().add(id, receiver, number);
            }
        }
    }
}
