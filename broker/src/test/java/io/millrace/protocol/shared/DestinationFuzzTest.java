package io.millrace.protocol.shared;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.codec.PathSegment;
import io.millrace.sim.FuzzInput;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class DestinationFuzzTest {
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void anAddressIsRefusedOrCanBeWrittenAgain(byte[] input) {
        Destination destination;
        try {
            destination = Destination.parse(FuzzInput.text(input));
        } catch (IllegalArgumentException e) {
            assertThat(e.getMessage()).containsAnyOf("is missing", "longer than 255");
            return;
        }
        if (destination != null) {
            var address = destination.toAddress();
            String again =
                    "/exchanges/" + PathSegment.escape(address.exchange()) + "/" + PathSegment.escape(address.key());
            assertThat(requireNonNull(Destination.parse(again)).toAddress()).isEqualTo(address);
        }
    }

    static Stream<byte[]> seeds() {
        return FuzzInput.seeds("/queue/a%2Fb+%", "/exchange/x/é%C3%A9/k", "/topic/a.*", "/amq/queue/%25", "q");
    }
}
