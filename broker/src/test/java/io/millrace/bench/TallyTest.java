package io.millrace.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.BitSet;
import org.junit.jupiter.api.Test;

class TallyTest {
    private final Workload workload = new Workload(
            1, 1, new BatchSize(1, 1), 100, 10, Duration.ofSeconds(1), Duration.ofSeconds(2), Duration.ofSeconds(10));
    private final Tally tally = new Tally(workload, Window.startingAt(0, workload));

    @Test
    void ratesCoverTheWindowAndLatenciesAlsoTheDrain() throws IOException {
        pass(0, 0, 900); // Within the warm-up.
        pass(1, 1500, 1501);
        pass(2, 2999, 3001); // Ends after the window.

        var text = new StringWriter();
        tally.report().printJson(new PrintWriter(text));
        JsonNode json = new ObjectMapper().readTree(text.toString());

        assertThat(json.at("/messages/received").asLong()).isEqualTo(3);
        assertThat(json.at("/confirmedPerSecond").asDouble()).isEqualTo(0.5);
        assertThat(json.at("/latencyMillis/confirm/p50").asDouble()).isEqualTo(1.0);
        assertThat(json.at("/latencyMillis/endToEnd/max").asDouble()).isEqualTo(2.0);
    }

    private void pass(long sequence, long dueMillis, long doneMillis) {
        Stamp stamp = tally.stamp(0, sequence, dueMillis * 1_000_000);
        tally.onAnswers(stamp, 1, new BitSet(), doneMillis * 1_000_000);
        tally.onDelivery(stamp.onCopyOf(new byte[100]), doneMillis * 1_000_000);
    }
}
