package io.millrace.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.sim.FakeTableFolder;
import io.millrace.sim.FuzzInput;
import io.millrace.store.disk.DamageException;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.provider.MethodSource;

/** What a catch-up and a backup ask and are told. Edited answers get a good checksum, or none would reach the parsers. */
class TransferFuzzTest {
    private static final int EDIT_BYTES = 4;

    private static Export export;

    @BeforeAll
    static void start() {
        Dice dice = new Dice(1);
        export = new Replica(Script.random(dice, 30), dice).runTo(30).export();
    }

    /** An input is a request, and also a list of edits: the number of an answer, a position and a byte. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void aTransferEndsOrNamesTheFault(byte[] input) {
        byte[] bytes = FuzzInput.bytes(input);
        unlessRefused(() -> Request.decode(bytes).unseal(export.answer(bytes)));
        unlessRefused(() -> {
            try (Import attempt = new Import(new FakeDisk(new Dice(1)), new FakeTableFolder(() -> {}), Replica.SIZES)) {
                Import.Next next = attempt.advance(null);
                for (int step = 0; !(next instanceof Import.Done); step++) {
                    assertThat(step).isLessThan(1_000);
                    next = attempt.advance(next instanceof Import.Ask ask ? edited(ask.request(), step, bytes) : null);
                }
            }
        });
    }

    static Stream<byte[]> seeds() {
        return Stream.of(
                new Request.Rows(new byte[1]).encode(),
                new Request.Directory(1).encode(),
                new Request.Bytes(1, 9).encode(),
                new byte[] {0, 0, 9, 0});
    }

    private static byte[] edited(byte[] request, int step, byte[] script) {
        byte[] answer = export.answer(request);
        int length = answer.length - Integer.BYTES;
        for (ByteBuffer edits = ByteBuffer.wrap(script); edits.remaining() >= EDIT_BYTES; ) {
            boolean applies = (edits.get() & 7) == step;
            int position = edits.getChar() % length;
            byte value = edits.get();
            answer[position] = applies ? value : answer[position];
        }
        return Request.decode(request).seal(new Encoder().raw(answer, 0, length));
    }

    private static void unlessRefused(Runnable work) {
        try {
            work.run();
        } catch (MalformedException | DamageException e) {
            assertThat(e).message().isNotBlank();
        } catch (IllegalStateException e) {
            assertThat(e).hasMessageContaining("has format version");
        }
    }
}
