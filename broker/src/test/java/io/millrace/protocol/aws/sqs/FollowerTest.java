package io.millrace.protocol.aws.sqs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.faults.AdminClient;
import io.millrace.faults.Ports;
import io.millrace.protocol.aws.AwsClients;
import io.millrace.server.TestServer;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;

/** The fixture's server is one follower of a cluster of three. */
class FollowerTest extends SqsFixture {
    private final List<TestServer> others = new ArrayList<>();
    private TestServer leader;

    @Override
    protected TestServer start(Path data) {
        Ports ports = new Ports();
        String members = IntStream.rangeClosed(1, 3)
                .mapToObj(id -> id + "@" + TestServer.HOST + ":" + ports.take())
                .collect(Collectors.joining(",", "cluster.members=", ""));
        IntStream.rangeClosed(1, 3)
                .mapToObj(id -> CompletableFuture.supplyAsync(
                        () -> new TestServer(data.resolve("node-" + id), "node-id=" + id, members),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(starting -> others.add(starting.join()));
        AdminClient admin = new AdminClient(URI.create(others.get(0).httpUrl()).getPort());
        eventually(() -> {
            int id = admin.status().map(status -> status.leader()).orElse(0);
            leader = id == 0 ? null : others.remove(id - 1);
            return leader != null;
        });
        return others.remove(0);
    }

    @AfterAll
    void stopOthers() {
        others.forEach(TestServer::close);
        leader.close();
    }

    @Test
    void aFollowerServesWhatAnotherNodeWasToldAndGoesOnWithoutTheLeader() throws Exception {
        String url = queue("VisibilityTimeout=600");
        send(url, "first");
        Message first = next(url);
        CompletableFuture<Message> poll = CompletableFuture.supplyAsync(() -> next(url));
        awaitPolls(url, 1);

        try (SqsClient other = AwsClients.of(SqsClient.builder(), others.get(0))) {
            other.deleteMessage(request -> request.queueUrl(url).receiptHandle(first.receiptHandle()));
            other.setQueueAttributes(
                    request -> request.queueUrl(url).attributesWithStrings(Map.of("MaximumMessageSize", "1024")));
            assertThat(counts(url)).containsExactly(0, 0, 0);
            assertThat(refusal(() -> send(url, "x".repeat(1_025)))).isEqualTo(INVALID_VALUE);
            other.sendMessage(request -> request.queueUrl(url).messageBody("second"));
        }
        Message second = poll.join();
        leader.close();

        assertThat(second.body()).isEqualTo("second");
        delete(url, second);
        assertThat(counts(url)).containsExactly(0, 0, 0);
    }
}
