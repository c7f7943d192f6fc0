package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BrowseTest extends MessageFixture {
    @Test
    void pagesGoByPriorityAndLeaveDeliveryAsItWas() throws Exception {
        String queue = declare("x-max-priority", 5);
        publish(queue, "a", "b", "c");
        channel.basicPublish(
                "", queue, new AMQP.BasicProperties.Builder().priority(3).build(), "urgent".getBytes(UTF_8));
        channel.waitForConfirmsOrDie();

        JsonNode first = get(at(queue, "messages?limit=2"));
        JsonNode second =
                get(at(queue, "messages?limit=2&cursor=" + first.get("cursor").asText()));

        assertThat(bodies(first)).containsExactly("urgent", "a");
        assertThat(bodies(second)).containsExactly("b", "c");
        assertThat(second.get("cursor").asText()).isEmpty();
        assertThat(channel.basicGet(queue, true).getEnvelope().isRedeliver()).isFalse();
        assertThat(drain(queue)).containsExactly("a", "b", "c");
    }

    @Test
    void eachStateIsListedApart() throws Exception {
        String queue = declare(
                "x-retry-delay",
                600_000,
                "x-dead-letter-exchange",
                "nowhere",
                "x-dead-letter-strategy",
                "at-least-once",
                "x-overflow",
                "reject-publish");
        publish(queue, "out", "backs off", "kept", "waits");
        publish(queue, Map.of("x-deliver-after", 900_000), "later".getBytes(UTF_8));
        take(queue);
        channel.basicReject(take(queue), true);
        fail(queue, "no good");

        assertThat(bodies(get(at(queue, "messages?state=ready")))).containsExactly("waits");
        assertThat(bodies(get(at(queue, "messages?state=in_flight")))).containsExactly("out");
        assertThat(get(at(queue, "messages?state=kept")).findValuesAsText("error"))
                .containsExactly("no good");
        JsonNode delayed = get(at(queue, "messages?state=delayed")).get("messages");
        assertThat(delayed.findValuesAsText("returns")).containsExactly("1", "0");
        assertThat(delayed.at("/0/due_millis").asLong()
                        - delayed.at("/0/time_millis").asLong())
                .isBetween(600_000L, 700_000L);
        assertThat(delayed.at("/1/due_millis").asLong()
                        - delayed.at("/1/time_millis").asLong())
                .isEqualTo(900_000);

        assertThat(run("message", "retry", queue, "--text", "BACKS").succeeded())
                .startsWith("1 message retried.");
        run("message", "redrive", queue, "--state", "kept").succeeded();
        assertThat(drain(queue)).containsExactly("backs off", "waits", "kept");
    }

    @Test
    void aSearchReadsSavedMessagesWithGapsAndLargeBodies() throws Exception {
        String queue = declare();
        publish(queue, IntStream.range(0, 1_500).mapToObj(i -> "m" + i).toArray(String[]::new));
        publish(queue, Map.of("customer", 7), ("é".repeat(40_000) + "Needle").getBytes(UTF_8));
        call("POST", at(queue, "repairs"), "{'action':'delete','refs':['0:1','0:700']}");
        closeClients();
        server.restart();
        connect();
        publish(queue, "a needle in memory");

        JsonNode found = get(at(queue, "messages?text=needle&body_bytes=5"));

        assertThat(bodies(found)).containsExactly("éé", "a nee");
        assertThat(found.get("examined").asLong()).isEqualTo(1_500);
        assertThat(found.at("/messages/0/body_size").asInt()).isEqualTo(80_006);
        assertThat(get(at(queue, "messages?header=customer=7")).findValuesAsText("ref"))
                .containsExactly("0:1500");
        assertThat(get(at(queue, "messages/0:1500")).get("body").asText()).endsWith("éNeedle");
        assertThat(send("guest:guest", "GET", at(queue, "messages/0:700"), "").statusCode())
                .isEqualTo(404);
    }

    @Test
    void aStreamShowsItsCommittedRecordsOneByOne() throws Exception {
        String stream = declare("x-queue-type", "stream");
        publish(stream, "by amqp");
        KafkaProducer<String, String> aborting = producer("transactional.id=" + stream);
        aborting.initTransactions();
        aborting.beginTransaction();
        aborting.send(new ProducerRecord<>(stream, "aborted")).get();
        aborting.abortTransaction();
        KafkaProducer<String, String> producer = producer("linger.ms=1000", "compression.type=gzip");
        for (String value : List.of("x", "y", "z")) {
            var unused = producer.send(new ProducerRecord<>(stream, "key-" + value, value));
        }
        producer.flush();

        JsonNode first = get(at(stream, "messages?limit=2"));

        assertThat(bodies(first)).containsExactly("by amqp", "x");
        assertThat(get(at(stream, "messages?cursor=" + first.get("cursor").asText()))
                        .findValuesAsText("ref"))
                .containsExactly("0:4", "0:5");
        assertThat(bodies(get(at(stream, "messages?header=x-key=key-z")))).containsExactly("z");
        assertThat(bodies(get(at(stream, "messages?since_millis=99999999999999"))))
                .isEmpty();
        assertThat(run("message", "delete", stream, "0:0").failed()).contains("is a stream");
    }

    @Test
    void deadLettersAreGroupedByCauseAndOneGroupIsRedriven() throws Exception {
        String dead = declare();
        String queue = declareDyingInto(dead);
        publish(queue, "slow-1", "bad", "slow-2", "silent");
        fail(queue, "timed out after 3000 ms\n  at Bank.call");
        fail(queue, "no order 123e4567-e89b-abcd-a456-426614174000");
        fail(queue, "timed out after 3001 ms");
        channel.basicReject(take(queue), false);
        assertThat(channel.messageCount(dead)).isEqualTo(4);

        JsonNode causes = get(at(dead, "causes"));
        assertThat(causes.findValuesAsText("error")).containsExactly("timed out after # ms", "no order #", "");
        assertThat(causes.findValuesAsText("count")).containsExactly("2", "1", "1");
        assertThat(get("/api/dead-letters").get("causes")).containsAll(causes.get("causes"));
        assertThat(run("queue", "causes").succeeded())
                .containsPattern("2 +" + dead + " +" + queue + " +rejected .* 0:0 +timed out after # ms");

        run("message", "redrive", dead, "--source", queue, "--error", "timed out after # ms")
                .succeeded();
        run("message", "delete", dead, "--reason", "rejected", "--error", "-").succeeded();

        assertThat(drain(queue)).containsExactly("slow-1", "slow-2");
        assertThat(drain(dead)).containsExactly("bad");
        assertThat(run("trace", "slow-2").succeeded())
                .containsSubsequence(
                        "failed in queue",
                        "says guest on AMQP",
                        "(timed out after 3001 ms)",
                        "rejected",
                        "dead-lettered",
                        "redriven by guest on HTTP");
        assertThat(run("trace", "silent").succeeded()).contains("deleted from queue '" + dead + "' by guest on HTTP");
    }

    @Test
    void allMatchesAreMovedInSlicesAndInOrder() throws Exception {
        String queue = declare();
        String other = declare();
        List<String> texts = IntStream.range(0, 2_400)
                .mapToObj(i -> (i % 2 == 0 ? "even-" : "odd-") + i)
                .toList();
        publish(queue, texts.toArray(String[]::new));
        take(queue);

        JsonNode job = json(run("message", "move", queue, "--text", "even-", "--to", other, "--json")
                .succeeded());

        assertThat(List.of("total", "examined", "done", "in_flight"))
                .map(name -> job.get(name).asInt())
                .containsExactly(2_400, 2_400, 1_199, 1);
        assertThat(channel.messageCount(queue)).isEqualTo(1_200);
        assertThat(bodies(get(at(other, "messages?limit=1000"))))
                .isEqualTo(IntStream.rangeClosed(1, 1_000)
                        .mapToObj(i -> "even-" + 2 * i)
                        .toList());
        assertThat(run("trace", "even-2").succeeded()).contains("from queue '" + queue + "' to queue '" + other + "'");
    }

    @Test
    void aSlowRepairIsCancelledAndAFullQueueStopsOne() throws Exception {
        String queue = declare();
        String small = declare("x-max-length", 2);
        publish(queue, IntStream.range(0, 200).mapToObj(i -> "m" + i).toArray(String[]::new));

        assertThat(run("message", "move", queue, "--all", "--to", small).failed())
                .contains("is full");
        assertThat(drain(small)).containsExactly("m0", "m1");

        JsonNode running = call("POST", at(queue, "repairs"), "{'action':'delete','filter':{},'rate':5}");
        String job = at(queue, "repairs/" + running.get("id"));
        assertThat(running.get("state").asText()).isEqualTo("running");
        call("DELETE", job, "");
        await().until(() -> get(job).get("state").asText().equals("cancelled"));
        assertThat(channel.messageCount(queue))
                .isPositive()
                .isEqualTo(198 - get(job).get("done").asLong());
    }

    @Test
    void anErrorIsAttachedByIdOverHttp() throws Exception {
        String dead = declare();
        String queue = declareDyingInto(dead);
        publish(queue, "by-http");
        long tag = take(queue);

        call("PUT", at(queue, "error"), "{'id':'by-http','error':'no such customer'}");
        channel.basicReject(tag, false);

        assertThat(channel.basicGet(dead, true).getProps().getHeaders().get("x-error"))
                .hasToString("no such customer");
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "stream"})
    void aTailSeesWhatArrivesAfterItsStart(String type) throws Exception {
        String queue = declare("x-queue-type", type);
        publish(queue, "before");
        channel.basicQos(10);
        channel.basicConsume(
                queue,
                false,
                (tag, message) -> channel.basicAck(message.getEnvelope().getDeliveryTag(), false),
                tag -> {});
        String start = get(at(queue, "tail")).get("cursor").asText();
        publish(queue, "one", "two");

        JsonNode news = get(at(queue, "tail?cursor=" + start));

        assertThat(bodies(news)).containsExactly("one", "two");
        assertThat(bodies(get(at(
                        queue,
                        "tail?wait_millis=20&cursor=" + news.get("cursor").asText()))))
                .isEmpty();
        CompletableFuture<Commands> tail =
                CompletableFuture.supplyAsync(() -> run("tail", queue, "-n", 1), task -> new Thread(task).start());
        await().until(() -> {
            publish(queue, "live");
            return tail.isDone();
        });
        assertThat(tail.join().succeeded().strip()).endsWith("live  live");
    }

    @Test
    void sendWaitsForItsConfirmAndNamesWhatWasNotTaken() throws Exception {
        String queue = declare();
        String full = declare("x-max-length", 0, "x-overflow", "reject-publish");

        run("send", queue, "gr\u00fc\u00df", "--id", "sent-1", "-H", "customer=ada")
                .succeeded();
        run("send", queue, "later", "--delay", "1h").succeeded();

        assertThat(bodies(get(at(queue, "messages?id=sent-1&header=customer%3Dada"))))
                .containsExactly("gr\u00fc\u00df");
        assertThat(bodies(get(at(queue, "messages?state=delayed")))).containsExactly("later");
        assertThat(run("send", "none", "m").failed()).contains("no queue or stream 'none'");
        assertThat(run("send", full, "m").failed()).doesNotContain("no queue");
        assertThat(run("send", queue, "gr\uFFFD").failed()).contains("standard input");
    }

    @Test
    void receivePrintsAndThenAcknowledges() throws Exception {
        String queue = declare();
        publish(queue, "one", "two", "three");
        publish(queue, Map.of(), new byte[] {0, -1});

        assertThat(run("receive", queue, "-n", 2).succeeded().lines()).containsExactly("one", "two");
        JsonNode loan = call("POST", at(queue, "loans"), "{}").at("/loans/0");
        call("POST", at(queue, "settlements"), "{'outcome':'return','receipts':[" + loan.get("receipt") + "]}");

        assertThat(run("receive", queue, "-n", 9, "--wait", "10ms").succeeded().lines())
                .containsExactly("three", "base64:AP8=");
        assertThat(run("receive", queue).failed()).contains("no message is ready");
        assertThat(bodies(get(at(queue, "messages")))).isEmpty();
    }

    @Test
    void theLargestBodyIsReceivedAndCostsLittleMoreThanItsSize() throws Exception {
        String queue = declare();
        byte[] body = new byte[16 << 20];
        Arrays.fill(body, (byte) 1);
        publish(queue, Map.of(), body);

        assertThat(run("receive", queue)
                        .succeeded()
                        .strip()
                        .equals("base64:" + Base64.getEncoder().encodeToString(body)))
                .isTrue();
        assertThat(bodies(get(at(queue, "messages")))).isEmpty();
    }

    @Test
    void aQueuesNameInAnErrorStaysText() throws Exception {
        String full = declareAs("\u001b[2Jfull", "x-max-length", 0);
        String queue = declare();
        publish(queue, "m");

        assertThat(run("message", "move", queue, "--all", "--to", full).failed())
                .contains("is full")
                .matches("[ -~\\r\\n]*");
    }

    @Test
    void whatAClientWroteStaysText() throws Exception {
        String dead = declare();
        String queue = declareDyingInto(dead);
        String nasty = "\u001b[2J\u009b31m\u202eend";
        publish(queue, Map.of(nasty, List.of(nasty, 1.5, true)), nasty.getBytes(UTF_8));
        fail(queue, nasty);

        for (Commands shown : List.of(
                run("queue", "browse", dead),
                run("queue", "causes", dead),
                run("message", "show", dead, "0:0"),
                run("trace", "--queue", dead, "--offset", 0))) {
            assertThat(shown.succeeded()).containsPattern("mend").matches("[ -~\\r\\n]*");
        }
        assertThat(json(run("receive", dead, "--json").succeeded()).get("body").asText())
                .isEqualTo(nasty);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            GET  | messages?state=lost |                                                  | 400 a state is
            GET  | messages?cursor=7   |                                                  | 400 lane and offset
            GET  | messages?header=a   |                                                  | 400 NAME=VALUE
            GET  | messages?limit=0    |                                                  | 400 limit must be
            GET  | repairs/1           |                                                  | 404 no such repair
            POST | repairs             | {'action':'delete'}                              | 400 either refs or a filter
            POST | repairs             | {'action':'delete','filter':null}                | 400 either refs or a filter
            POST | repairs             | {'action':'delete','filter':{'txet':'a'}}        | 400 must be JSON
            POST | repairs             | {'action':'delete','filter':{'id':''}}           | 400 'id' is empty
            POST | repairs             | {'action':'delete','filter':{'id':null}}         | 400 'id' is empty
            POST | repairs             | {'action':0,'filter':{}}                         | 400 must be JSON
            POST | repairs             | {'filter':{}}                                    | 400 must be JSON
            POST | repairs             | {'action':'move','filter':{}}                    | 400 needs the queue
            POST | repairs             | {'action':'move','to':'none','filter':{}}        | 404 no queue
            POST | repairs             | {'action':'move','to':'untouched','filter':{}}   | 400 its own queue
            POST | loans               | {'count':501}                                    | 400 at most
            POST | settlements         | {'outcome':'accept','receipts':['x']}            | 400 as a loan gave it
            POST | settlements         | {}                                               | 400 must be JSON
            PUT  | error               | {'ref':'0:99','error':'e'}                       | 404 no message
            PUT  | error               | {'error':'e'}                                    | 400 either a ref or an id
            """)
    void aMistakeIsNamedAndChangesNothing(String method, String part, String body, String expected) throws Exception {
        publish(declareAs("untouched"), "m");

        HttpResponse<String> answer = send("guest:guest", method, at("untouched", part), Objects.toString(body, ""));

        assertThat(answer.statusCode() + " " + answer.body()).containsSubsequence(expected.split(" ", 2));
        assertThat(drain("untouched")).containsExactly("m");
    }

    @Test
    void aCommandWithoutAChoiceOfMessagesDoesNothing() throws Exception {
        String queue = declare();
        publish(queue, "m");

        assertThat(run("message", "delete", queue).failed()).contains("or --all");
        assertThat(run("message", "delete", queue, "--state", "ready", "--id", "")
                        .failed())
                .contains("'--id': it is empty");
        assertThat(run("message", "delete", queue, "0:5").failed()).contains("not every message");
        assertThat(run("queue", "browse", "none").failed()).contains("no queue or stream 'none'");
        assertThat(drain(queue)).containsExactly("m");
    }
}
