package io.millrace.journal.peer;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.codec.MalformedException;
import io.millrace.sim.FuzzInput;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class WireFuzzTest {
    private static final PeerAddress ADDRESS = new PeerAddress("localhost", 1);
    private static final Introduction DIALLER = new Introduction(new Identity(9, 1, 1), ADDRESS, 2);
    private static final Introduction ACCEPTOR = new Introduction(new Identity(9, 2, 1), ADDRESS, Introduction.NOBODY);

    /** The input is also read as the introduction of a node that has given its proof. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void noBytesGetPastTheHandshakeWithoutTheSecret(byte[] input) {
        ByteBuf in = Unpooled.wrappedBuffer(FuzzInput.bytes(input));
        FrameReader reader = new FrameReader();
        Handshake handshake = new Handshake("secret", ACCEPTOR, new Random(1));
        unlessRefused(() -> {
            while (in.isReadable()) {
                Frame frame = reader.read(in.readSlice(1), Handshake.MAX_STEP_BYTES);
                if (frame != null) {
                    assertThat(handshake.receive(frame.payload().array(), answer -> {}))
                            .isNull();
                }
            }
        });
        unlessRefused(() -> {
            Introduction other = Introduction.decode(FuzzInput.bytes(input));
            other.checkAnswer(ACCEPTOR);
            assertThat(Introduction.decode(other.encode())).isEqualTo(other);
        });
    }

    static Stream<byte[]> seeds() {
        ByteBuf wire = Unpooled.buffer();
        List<byte[]> steps = new ArrayList<>();
        Handshake stranger = new Handshake("guess", DIALLER, new Random(2));
        stranger.begin(steps::add);
        stranger.receive(steps.get(0), steps::add);
        for (byte[] step : steps) {
            Frame.of(Frame.Kind.HANDSHAKE, 0, step).writeHeader(wire);
            wire.writeBytes(step);
        }
        return Stream.of(Arrays.copyOf(wire.array(), wire.writerIndex()), DIALLER.encode());
    }

    private static void unlessRefused(Runnable reading) {
        try {
            reading.run();
        } catch (MalformedException | RefusedException e) {
            assertThat(e).message().isNotBlank();
        }
    }
}
