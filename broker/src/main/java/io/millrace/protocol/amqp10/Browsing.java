package io.millrace.protocol.amqp10;

import static java.util.Objects.requireNonNullElse;

import io.millrace.engine.command.access.Right;
import io.millrace.engine.command.queue.MessageState;
import io.millrace.engine.command.queue.Ref;
import io.millrace.message.Body;
import io.millrace.message.Fields;
import io.millrace.message.amqp10.Rendering;
import io.millrace.message.selector.Selector;
import io.millrace.node.browse.Browser;
import io.millrace.node.browse.Sighting;
import io.millrace.protocol.shared.Destination;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.jspecify.annotations.Nullable;

/** A link on which the client gets copies of the messages that wait in a queue, once through. */
final class Browsing extends Outgoing {
    private static final Symbol COPY = Symbol.valueOf("copy");
    private static final int PAGE_COUNT = 256;
    private static final long PAGE_BYTES = 256 << 10;

    private String queue = "";
    private @Nullable Selector selector;
    private @Nullable Ref next;
    private boolean reachedEnd;
    private boolean reading;

    Browsing(AmqpSession session, Attach request, int handle) {
        super(session, request, handle);
    }

    /** Every subscriber of an exchange gets a copy too, and may say so. */
    static boolean isAskedFor(Source source) {
        String address = requireNonNullElse(source.getAddress(), "");
        return COPY.equals(source.getDistributionMode())
                && !source.isDynamic()
                && !NodeType.of(source.getCapabilities()).isTopic()
                && !address.startsWith("/exchange")
                && !address.startsWith("/topic/");
    }

    @Override
    CompletableFuture<?> setUp(Attach answer) {
        Source asked = request.getSource();
        NodeType type = NodeType.of(asked.getCapabilities());
        Destination destination = Nodes.resolve(Sources.addressOf(asked), type);
        Filters filters = new Filters(conversation, asked.getFilter());
        selector = filters.onlySelector();
        queue = destination.name();
        conversation.link().rights().require(Right.READ, "queue", queue);
        answer.setSource(asked.copy().setFilter(filters.inForce())).setSenderSettleMode(SenderSettleMode.SETTLED);
        return Nodes.find(this, destination, type);
    }

    @Override
    void onRoomChanged() {
        if (reachedEnd || !hasRoom()) {
            reportIfOwed(0);
        } else if (!conversation.out().hasRoom()) {
            conversation.awaitRoom(this);
        } else if (!reading) {
            read();
        }
    }

    static byte[] render(Sighting sighting, Fields annotations, @Nullable String spareId) {
        Rendering rendering =
                Rendering.of(sighting.message(), sighting.returns() > 0, sighting.returns(), annotations, spareId);
        byte[] body = ((Body.InMemory) sighting.message().body()).bytes();
        return ByteBuffer.allocate(rendering.head().length + body.length + rendering.tail().length)
                .put(rendering.head())
                .put(body)
                .put(rendering.tail())
                .array();
    }

    private void read() {
        reading = true;
        int count = selector == null ? (int) Math.min(PAGE_COUNT, credit()) : PAGE_COUNT;
        var unused = conversation
                .browse(queue, browser -> browser.peek(next, EnumSet.of(MessageState.READY), count, PAGE_BYTES))
                .whenComplete((found, failure) -> guarded(() -> {
                    reading = false;
                    if (failure != null) {
                        fail(AmqpException.of(failure));
                    } else if (isAttached()) {
                        next = sendFrom(found);
                        reachedEnd = next == null;
                        onRoomChanged();
                    }
                }));
    }

    /** Returns where to go on. What cannot leave now is read again, since no budget would cover it meanwhile. */
    private @Nullable Ref sendFrom(Browser.Page page) {
        for (Sighting sighting : page.messages()) {
            if (selector == null || selector.matches(sighting.message().envelope())) {
                if (!hasRoom() || !conversation.out().hasRoom()) {
                    return sighting.ref();
                }
                sendWhole(render(sighting, Fields.EMPTY, null));
            }
        }
        return page.next();
    }
}
