package io.millrace.protocol.amqp10;

import io.millrace.engine.command.Barrier;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.jspecify.annotations.Nullable;

/** A link on which the client sends requests to a {@link Service}. They are served one after the other. */
final class Requester extends Incoming {
    private static final int CREDIT = 8;
    private static final int MAX_BYTES = 1 << 20;

    private final String address = request.<Target>getTarget().getAddress();
    private final Service service = Service.at(address, this);
    private CompletableFuture<?> last = done();

    Requester(AmqpSession session, Attach request, int handle) {
        super(session, request, handle, CREDIT);
    }

    @Override
    CompletableFuture<?> setUp(Attach answer) {
        answer.setTarget(new Target().setAddress(address))
                .setMaxMessageSize(MAX_BYTES)
                .setProperties(request.getProperties());
        return ask(new Barrier());
    }

    @Override
    int maxBytes() {
        return MAX_BYTES;
    }

    @Override
    void onMessage(Arrival arrival, byte[] bytes, int from) {
        ServiceRequest asked = ServiceRequest.of(conversation.codec().readSections(bytes, from));
        Responses responses = findResponses(asked.properties().getReplyTo());
        last = last.thenCompose(before -> service.answer(asked))
                .exceptionally(failure -> service.refuse(AmqpException.of(failure)))
                .thenAccept(response -> guarded(
                        () -> responses.send(encode(asked, response), () -> finish(arrival, Accepted.getInstance()))));
    }

    /** The engine must answer what was asked before its session closes. */
    @Override
    CompletableFuture<?> tearDown() {
        return super.tearDown().thenCompose(stopped -> last);
    }

    /** The link that is paired with this one or that the request names, or for a request that names none, any of this node. */
    private Responses findResponses(@Nullable String replyTo) {
        List<Responses> all = session.links().stream()
                .filter(Responses.class::isInstance)
                .map(Responses.class::cast)
                .filter(link -> link.isOf(address))
                .toList();
        return all.stream()
                .filter(link -> link.isNamed(request.getName(), replyTo))
                .findFirst()
                .or(() -> all.stream().filter(link -> replyTo == null).findFirst())
                .orElseThrow(() -> Condition.PRECONDITION_FAILED.because(
                        "the session has no link for the responses of " + address));
    }

    private byte[] encode(ServiceRequest asked, Service.Response response) {
        return conversation
                .codec()
                .encode(List.of(
                        new Properties()
                                .setSubject(response.subject())
                                .setCorrelationId(asked.properties().getMessageId()),
                        new ApplicationProperties(response.applicationProperties()),
                        new AmqpValue<>(response.body())));
    }
}
