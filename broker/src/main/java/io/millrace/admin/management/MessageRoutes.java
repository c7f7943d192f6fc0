package io.millrace.admin.management;

import static io.netty.handler.codec.http.HttpMethod.POST;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Response;
import io.millrace.codec.MalformedException;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.message.amqp091.BasicEnvelope;
import io.millrace.message.amqp091.BasicProperties;
import io.millrace.message.amqp091.BrokerHeaders;
import io.millrace.message.amqp091.PropertyTable;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Publishing and getting, one request at a time, for scripts and trials. */
final class MessageRoutes {
    private static final int MAX_COUNT = 10_000;

    /** A header frame cannot be split, and must fit those of AMQP's consumers. */
    private static final int MAX_PROPERTY_BYTES = 96 << 10;

    private static final List<String> ACK_MODES =
            List.of("ack_requeue_true", "ack_requeue_false", "reject_requeue_true", "reject_requeue_false");

    /** In the order of those modes. A mere look does not count toward the delivery limit. */
    private static final List<Outcome> OUTCOMES =
            List.of(Outcome.RELEASE, Outcome.ACCEPT, Outcome.RETURN, Outcome.REJECT);

    private MessageRoutes() {}

    static void addTo(ManagementApi api) {
        api.serve(
                POST,
                ExchangeRoutes.EXCHANGE + "/publish",
                Tag.MANAGEMENT,
                ManagementApi.MAX_BODY_BYTES,
                MessageRoutes::publish);
        api.serve(POST, QueueRoutes.QUEUE + "/get", Tag.MANAGEMENT, MessageRoutes::get);
    }

    private static CompletableFuture<Response> publish(Errand errand) {
        Input body = errand.body();
        Message message = new Message(
                envelope(errand, body),
                new Body.InMemory(payload(body, errand.api().facts().maxMessageBytes())));
        String alarm = HealthRoutes.alarm(errand.api().broker().node());
        if (alarm != null) {
            throw new HttpRefusal(
                    HttpResponseStatus.SERVICE_UNAVAILABLE, "publishers are blocked: the node is low on " + alarm);
        }
        return ExchangeRoutes.find(errand)
                .thenCompose(found -> {
                    // The engine's refusal would be a 401, which tools take for a wrong login.
                    if (found.exchange().declaration().internal()) {
                        throw Shapes.badRequest(
                                "cannot publish to internal exchange '" + errand.exchange("exchange") + "'");
                    }
                    return errand.run(new Publish(message, true, true));
                })
                .thenApply(effects -> {
                    if (effects.stream().anyMatch(Effect.Rejected.class::isInstance)) {
                        throw Shapes.badRequest("a queue that it was routed to is full");
                    }
                    return Shapes.ok(Shapes.object()
                            .put("routed", effects.stream().noneMatch(Effect.Returned.class::isInstance)));
                });
    }

    private static Envelope envelope(Errand errand, Input body) {
        Address address =
                new Address(errand.exchange("exchange"), body.get("routing_key").key());
        Input json = body.get("properties");
        try {
            BasicProperties properties = PropertyTable.encode(json.fields());
            json.require(properties.bytes().length <= MAX_PROPERTY_BYTES, "may have " + MAX_PROPERTY_BYTES + " bytes");
            String user = properties.userId();
            json.require(
                    user == null || errand.request().rights(errand.host()).mayActAs(user),
                    "has the user_id of another user");
            return BasicEnvelope.of(address, properties);
        } catch (MalformedException | IllegalArgumentException e) {
            throw Shapes.badRequest(String.valueOf(e.getMessage()));
        }
    }

    private static byte[] payload(Input body, int maxBytes) {
        Input encoding = body.get("payload_encoding");
        Input payload = body.get("payload");
        byte[] bytes;
        try {
            bytes = encoding.isAbsent()
                            || encoding.choice(List.of("string", "base64")).equals("string")
                    ? payload.text().getBytes(UTF_8)
                    : Base64.getDecoder().decode(payload.text().replaceAll("\\s", ""));
        } catch (IllegalArgumentException e) {
            throw Shapes.badRequest("payload is not Base64");
        }
        payload.require(bytes.length <= maxBytes, "may have " + maxBytes + " bytes");
        return bytes;
    }

    /** Nothing is settled until all is taken, so a request that fails on the way loses no message. */
    private static CompletableFuture<Response> get(Errand errand) {
        Input body = errand.body();
        long count = Math.min(MAX_COUNT, body.get("count").number(0, Integer.MAX_VALUE));
        Outcome outcome = OUTCOMES.get(ACK_MODES.indexOf(body.get("ackmode").choice(ACK_MODES)));
        boolean triesText = body.get("encoding").isAbsent()
                || body.get("encoding").choice(List.of("auto", "base64")).equals("auto");
        int limit = body.get("truncate").isAbsent()
                ? Integer.MAX_VALUE
                : (int) body.get("truncate").number(0, Integer.MAX_VALUE);
        Taking taking = new Taking(
                new Get(errand.parameter("queue"), false),
                count,
                errand.request().sender().room());
        return errand.ask(
                        errand.host(),
                        caller -> taking.from(caller)
                                .thenCompose(taken -> caller.converse(new Settle(0, true, outcome, false))
                                        .thenApply(settled -> taken)))
                .thenApply(taken ->
                        Shapes.ok(Shapes.array(taken.stream().map(each -> describe(each, triesText, limit)))));
    }

    private static ObjectNode describe(Effect.Delivery delivery, boolean triesText, int limit) {
        Envelope envelope = delivery.message().envelope();
        byte[] whole = ((Body.InMemory) delivery.message().body()).bytes();
        byte[] shown = whole.length > limit ? Arrays.copyOf(whole, limit) : whole;
        String text = triesText ? Shapes.decode(shown) : null;
        BasicProperties properties = BasicProperties.parse(BrokerHeaders.apply(envelope, delivery.deliveryCount()));
        return Shapes.object()
                .put("payload_bytes", whole.length)
                .put("redelivered", delivery.redelivered())
                .put("exchange", envelope.address().exchange())
                .put("routing_key", envelope.address().key())
                .put("message_count", delivery.remaining())
                .put("payload", text != null ? text : Base64.getEncoder().encodeToString(shown))
                .put("payload_encoding", text != null ? "string" : "base64")
                .set("properties", Shapes.fields(PropertyTable.decode(properties)));
    }
}
