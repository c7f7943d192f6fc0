package io.millrace.protocol.aws.sqs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sqs.model.Message;

class RestartTest extends SqsFixture {
    @Test
    void queuesMessagesHandlesAndIdsOutlastARestart() {
        String url = fifo("VisibilityTimeout=600");
        String large = queue();
        sqs.tagQueue(request -> request.queueUrl(url).tags(Map.of("team", "a")));
        sendInGroups(url, "a1", "a2");
        // These are read back from a segment, in several chunks each.
        String[] bodies = {"x".repeat(100_000), "small", "y".repeat(40_000)};
        send(large, bodies);
        Message out = next(url);
        Map<String, String> before = attributes(url);

        sqs.close();
        server.restart();
        connect();

        assertThat(attributes(url)).isEqualTo(before);
        assertThat(sqs.listQueueTags(request -> request.queueUrl(url)).tags()).isEqualTo(Map.of("team", "a"));
        assertThat(bodies(url)).isEmpty();
        delete(url, out);
        sendInGroups(url, "a1", "a3");
        assertThat(bodies(url)).containsExactly("a2", "a3");
        assertThat(bodies(large)).containsExactly(bodies);
    }
}
