package io.millrace.node;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.codec.MalformedException;
import io.millrace.engine.command.Submission;
import io.millrace.sim.FuzzInput;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class PeerMessageFuzzTest {
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void anyBytesAreMalformedOrAMessageThatSurvivesRewriting(byte[] input) {
        PeerMessage message;
        try {
            message = PeerMessage.decode(ByteBuffer.wrap(FuzzInput.bytes(input)));
        } catch (MalformedException e) {
            assertThat(e).message().isNotBlank();
            return;
        }
        if (message != null) {
            assertThat(requireNonNull(PeerMessage.decode(message.encode())).encode())
                    .isEqualTo(message.encode());
        }
    }

    static Stream<byte[]> seeds() {
        return Stream.of(
                        new PeerMessage.Pulse(1, true, true, false, true, false, true, 100, 1),
                        new PeerMessage.Forward(Submission.retiring(1, 2, true), 0),
                        new PeerMessage.Fetch(1, 2, 3, new byte[] {4}),
                        new PeerMessage.Fetched(1, 2, new byte[] {3}))
                .map(PeerMessage::encode)
                .map(FuzzInput::seed);
    }
}
