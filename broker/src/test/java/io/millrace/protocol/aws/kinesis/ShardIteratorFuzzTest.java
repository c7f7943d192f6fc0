package io.millrace.protocol.aws.kinesis;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.protocol.aws.AwsException;
import io.millrace.sim.FuzzInput;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class ShardIteratorFuzzTest {
    private static final long NOW_MILLIS = 1_000_000;

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void anIteratorIsRefusedOrCanBeIssuedAgain(byte[] input) {
        ShardIterator iterator;
        try {
            iterator = ShardIterator.parse(Base64.getEncoder().encodeToString(FuzzInput.bytes(input)), NOW_MILLIS);
        } catch (AwsException e) {
            assertThat(e.isSendersFault()).isTrue();
            return;
        }
        assertThat(ShardIterator.parse(iterator.issue(NOW_MILLIS), NOW_MILLIS)).isEqualTo(iterator);
    }

    static Stream<byte[]> seeds() {
        return Stream.of(
                Base64.getDecoder().decode(new ShardIterator(5, 1, 300, ShardIterator.ANY_TIME).issue(NOW_MILLIS)));
    }
}
