package io.millrace.protocol.aws.sns;

import io.millrace.faults.Ports;
import io.millrace.protocol.aws.AwsClients;
import io.millrace.server.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sns.SnsClient;

/** The fixture's server is one node of three. Of the others, one may call the mock and one may not. */
class WebhookFailoverTest extends WebhookFixture {
    private List<TestServer> nodes;

    @Override
    protected TestServer start(Path data, String allowance) {
        Ports ports = new Ports();
        String members = IntStream.rangeClosed(1, 3)
                .mapToObj(id -> id + "@" + TestServer.HOST + ":" + ports.take())
                .collect(Collectors.joining(",", "cluster.members=", ""));
        List<CompletableFuture<TestServer>> starting = IntStream.rangeClosed(1, 3)
                .mapToObj(id -> CompletableFuture.supplyAsync(
                        () -> new TestServer(
                                data.resolve("node-" + id),
                                "node-id=" + id,
                                members,
                                id == 1 ? "aws.webhook-hosts=" : allowance),
                        task -> new Thread(task).start()))
                .toList();
        nodes = starting.stream().map(CompletableFuture::join).toList();
        return nodes.get(1);
    }

    @AfterAll
    void stopNodes() {
        nodes.forEach(TestServer::close);
    }

    @Test
    void whicheverNodeStopsAnotherMakesTheCall() throws Exception {
        webhook(RAW, TWO_QUICK_RETRIES);

        for (TestServer stopping : nodes.subList(1, 3)) {
            String body = newName();
            try (SnsClient third = AwsClients.of(SnsClient.builder(), nodes.get(0))) {
                third.publish(request -> request.topicArn(topic).message(body));
            }
            MockEndpoint.Call first = nextWith(body);
            stopping.restart();
            // If the node that made it still runs, this ends its call with a failure that is retried.
            first.exchange().close();
            nextWith(body).answer(200);
        }
    }
}
