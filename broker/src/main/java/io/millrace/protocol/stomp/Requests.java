package io.millrace.protocol.stomp;

import io.millrace.engine.command.Barrier;
import io.millrace.engine.command.Command;
import io.millrace.engine.effect.Effect;
import io.millrace.node.Link;
import java.util.ArrayDeque;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Submits a connection's commands in its one session, and matches their answers, which come in the same order. */
final class Requests {
    static final int SESSION = 1;

    /** A client that sends on and reads no receipts must wait. */
    private static final int MAX_AWAITED_BYTES = 1 << 20;

    private static final int AWAITED_BYTES = 128;

    private record Awaited(Command.Kind kind, @Nullable String receipt, int bytes, Runnable action) {}

    private final Link link;
    private final FrameWriter out;
    private final ArrayDeque<Awaited> awaited = new ArrayDeque<>(2);
    private long awaitedBytes;

    Requests(Link link, FrameWriter out) {
        this.link = link;
        this.out = out;
    }

    static void sendReceipt(FrameWriter out, @Nullable String receipt) {
        if (receipt != null) {
            out.frame("RECEIPT", Map.of("receipt-id", receipt));
        }
    }

    boolean isCongested() {
        return awaitedBytes > MAX_AWAITED_BYTES || link.isCongested();
    }

    /** For a command that has no answer. */
    void tell(Command command) {
        link.submit(SESSION, command);
    }

    /** For one that has, and is not the last for its frame. */
    void ask(Command command, Frame frame) {
        ask(command, frame.receipt(), () -> {});
    }

    /** For the last command of a frame, whose answer sends the receipt. */
    void finish(Command command, Frame frame) {
        String receipt = frame.receipt();
        ask(command, receipt, () -> sendReceipt(out, receipt));
    }

    /** Sends a frame's receipt once all that came before is on disk. */
    void finish(Frame frame) {
        if (frame.receipt() != null) {
            finish(new Barrier(), frame);
        }
    }

    /** Sends an error in its turn. */
    void complain(StompException error, Frame frame) {
        int bytes = error.detail().length() + frame.get("receipt", "").length();
        await(new Barrier(), null, bytes, () -> out.error(error.with("receipt-id", frame.receipt())));
    }

    /** @param receipt for the error, if the command is refused */
    void ask(Command command, @Nullable String receipt, Runnable onAnswer) {
        await(command, receipt, receipt == null ? 0 : receipt.length(), onAnswer);
    }

    void onAnswer(Effect answer) {
        for (int left = answer instanceof Effect.Accepted run ? run.count() : 1; left > 0; left--) {
            Awaited next = awaited.remove();
            awaitedBytes -= next.bytes();
            if (answer instanceof Effect.Rejected) {
                out.error(new StompException("Message rejected", "a queue that the message was routed to is full")
                        .with("receipt-id", next.receipt()));
            } else {
                next.action().run();
            }
        }
    }

    StompException errorFor(Effect.Refused refused) {
        Awaited next = awaited.peek();
        return StompException.of(refused.refusal())
                .with("receipt-id", next != null && next.kind() == refused.cause() ? next.receipt() : null);
    }

    private void await(Command command, @Nullable String receipt, int textBytes, Runnable onAnswer) {
        awaited.add(new Awaited(command.kind(), receipt, AWAITED_BYTES + textBytes, onAnswer));
        awaitedBytes += AWAITED_BYTES + textBytes;
        tell(command);
    }
}
