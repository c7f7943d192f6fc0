package io.millrace.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.protocol.aws.RawHttp;
import io.millrace.protocol.stomp.StompClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** The rows of STOMP and HTTP. */
final class TextOperations {
    private static final Operation.Protocol STOMP = new Operation.Protocol("STOMP", "access_refused");
    private static final Operation.Protocol HTTP = new Operation.Protocol("HTTP", "not_authorised");
    private static final Operation.Protocol TRACE = new Operation.Protocol("Trace", "\"messages\":\\[]");
    private static final Operation.Protocol LINK = new Operation.Protocol("Link", "ACCESS_REFUSED");
    private static final String QUEUE = " queues/%2F/$queue";

    private TextOperations() {}

    static List<Operation> ofStomp() {
        return List.of(
                stomp("SEND", "/amq/queue/$queue", "write default"),
                stomp("SEND", "/exchange/$exchange/key", "write exchange"),
                stomp("SUBSCRIBE", "/amq/queue/$queue", "read queue"),
                stomp("SEND", "/queue/$queue", "configure queue, write default"),
                stomp("SUBSCRIBE", "/queue/$queue", "configure queue, read queue"),
                stomp("SUBSCRIBE", "/amq/queue/$stream", "read stream"),
                STOMP.row("SEND in a transaction", "write exchange", at -> {
                    try (StompClient client = at.site().stomp(at.login())) {
                        client.write(StompClient.frame("BEGIN", "", "transaction:t")
                                + StompClient.frame(
                                        "SEND", "x", "transaction:t", at.expand("destination:/exchange/$exchange/key"))
                                + StompClient.frame("COMMIT", "", "transaction:t", "receipt:r"));
                        client.expect("RECEIPT");
                    }
                }));
    }

    static List<Operation> ofHttp() {
        String move = "{'action':'move','to':'$spare','filter':{}}";
        return List.of(
                http("PUT queues/%2F/$new", "{'durable':true}", "configure new"),
                http("DELETE" + QUEUE, "", "configure queue"),
                http("DELETE" + QUEUE + "/contents", "", "read queue"),
                http("POST" + QUEUE + "/get", "{'count':1,'ackmode':'ack_requeue_false'}", "read queue"),
                http("PUT exchanges/%2F/$new", "{'type':'direct'}", "configure new"),
                http("DELETE exchanges/%2F/$exchange", "", "configure exchange"),
                http(
                        "POST exchanges/%2F/$exchange/publish",
                        "{'routing_key':'key','payload':'x','properties':{}}", "write exchange"),
                http("POST bindings/%2F/e/$exchange/q/$queue", "{'routing_key':'#'}", "write queue, read exchange"),
                http("DELETE bindings/%2F/e/$exchange/q/$queue/key", "", "write queue, read exchange"),
                http("GET" + QUEUE + "/messages", "", "read queue"),
                http("GET queues/%2F/$stream/messages", "", "read stream"),
                http("GET" + QUEUE + "/tail", "", "read queue"),
                http("GET" + QUEUE + "/causes", "", "read queue"),
                http("POST" + QUEUE + "/loans", "{'count':1}", "read queue"),
                http("POST" + QUEUE + "/repairs", "{'action':'delete','filter':{}}", "read queue"),
                http("POST" + QUEUE + "/repairs", move, "read queue, write spare"),
                http("PUT" + QUEUE + "/redrive", "{'to':'$spare'}", "read queue, write spare"),
                http("PUT" + QUEUE + "/paused", "", "configure queue"));
    }

    static List<Operation> ofTrace() {
        return List.of(
                TRACE.row("in a queue", "read queue", at -> trace(at, "queue")),
                TRACE.row("in a stream", "read stream", at -> trace(at, "stream")));
    }

    static List<Operation> ofLinks() {
        return List.of(LINK.row("from a queue to an exchange", "read spare, write exchange", TextOperations::link));
    }

    /** An administrator is told everything, so the user gives up that tag meanwhile. */
    private static void trace(Stage at, String thing) throws IOException {
        String user = "PUT users/" + at.login().user();
        at.site().administer(user, "{'tags':'management'}");
        try {
            assertThat(at.site()
                            .http(
                                    "GET trace?offset=0&queue=" + at.name(thing),
                                    "",
                                    at.login().header())
                            .body())
                    .contains(at.name(thing));
        } finally {
            at.site().administer(user, "{'tags':'administrator'}");
        }
    }

    /** The link removes itself once it has moved a message. */
    private static void link(Stage at) throws IOException {
        String definition =
                "{'value':{'src-uri':'amqp://','src-queue':'$spare','src-predeclared':true,'src-delete-after':1,"
                        + "'dest-uri':'amqp://','dest-exchange':'$exchange','dest-exchange-key':'key','reconnect-delay':0}}";
        String path = at.expand("shovel/%2F/$link" + UUID.randomUUID());
        String status = "GET " + path.replace("shovel/", "shovels/vhost/");
        assertThat(at.site()
                        .http(
                                "PUT parameters/" + path,
                                at.expand(definition),
                                at.login().header())
                        .status())
                .isEqualTo(201);
        RawHttp.Response end = await().pollInterval(Duration.ofMillis(50))
                .until(
                        () -> at.site().http(status, "", Site.ROOT.header()),
                        answer -> answer.status() == 404 || answer.body().contains("terminated"));
        if (end.status() != 404) {
            at.site().administer("DELETE parameters/" + path, "");
            // What it had taken goes back once its connection has closed.
            await().pollInterval(Duration.ofMillis(10))
                    .until(
                            () -> at.site()
                                    .server
                                    .node()
                                    .query("/", host -> host.summarise(at.name("spare")))
                                    .get(),
                            source -> source != null && source.consumers() == 0 && source.out() == 0);
            throw new IOException(end.body());
        }
    }

    private static Operation stomp(String verb, String destination, String needs) {
        return STOMP.row(verb + " " + destination, needs, at -> {
            try (StompClient client = at.site().stomp(at.login())) {
                String to = "destination:" + at.expand(destination);
                if (verb.equals("SEND")) {
                    client.ask(verb, to);
                } else {
                    client.ask(verb, to, "id:1", "ack:client", "prefetch-count:1");
                }
            }
        });
    }

    private static Operation http(String request, String body, String needs) {
        return HTTP.row(request + " " + body, needs, at -> {
            RawHttp.Response answer = at.site()
                    .http(at.expand(request), at.expand(body), at.login().header());
            assertThat(answer.status()).as(answer.body()).isLessThan(300);
        });
    }
}
