package io.millrace.protocol.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.sim.FuzzInput;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.provider.MethodSource;

class WebSocketFuzzTest {
    private record Outcome(
            String payload,
            String ping,
            boolean closed,
            @Nullable String fault) {}

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void framesMeanTheSameHoweverTheyAreSplit(byte[] input) {
        byte[] bytes = FuzzInput.bytes(input);
        Outcome whole = unwrap(bytes, bytes.length);

        assertThat(unwrap(bytes, 1)).isEqualTo(whole);
        assertThat(unwrap(bytes, 7)).isEqualTo(whole);
    }

    static Stream<byte[]> seeds() {
        return Stream.of(
                        "81820102030460608981000000007088800000000081",
                        "02fe0001000000004180ff00000000000000010000000042")
                .map(HexFormat.of()::parseHex);
    }

    private static Outcome unwrap(byte[] bytes, int step) {
        WebSocketFrames frames = new WebSocketFrames();
        StringBuilder payload = new StringBuilder();
        for (int from = 0; from < bytes.length; from += step) {
            ByteBuf part = Unpooled.copiedBuffer(bytes, from, Math.min(step, bytes.length - from));
            frames.unwrap(part);
            payload.append(ByteBufUtil.hexDump(part));
        }
        return new Outcome(payload.toString(), Arrays.toString(frames.takePing()), frames.isClosed(), frames.fault());
    }
}
