package io.millrace.store.activity;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.codec.MalformedException;
import io.millrace.message.Labels;
import io.millrace.sim.FuzzInput;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** A page has a checksum, so these are the bytes that a fault of ours or a chance match would bring. */
class PageFuzzTest {
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void aPageIsMalformedOrCanBeIndexedInAFewTerms(byte[] input) {
        byte[] bytes = FuzzInput.bytes(input);
        int[] terms = {0};
        try {
            for (Event event :
                    PageReader.read(Page.decode(ByteBuffer.wrap(bytes)).events())) {
                Terms.forEach(event, term -> assertThat(++terms[0]).isLessThan(20 * bytes.length));
            }
        } catch (MalformedException e) {
            assertThat(e).message().isNotBlank();
        }
    }

    static Stream<byte[]> seeds() {
        Spot spot = new Spot(new Place(7, "/", "q", Place.QUEUE), 300);
        Labels.Builder labels = new Labels.Builder();
        labels.add(0, Labels.Kind.ID, new byte[] {1}, 0, 1);
        PageWriter writer = new PageWriter();
        writer.add(new Event(5, Happening.PUBLISHED, "/", "guest", "", List.of(spot), 2, spot.plus(9), labels.build()));
        writer.add(new Event(6, Happening.DELIVERED, "/", "guest", "c", List.of(spot), 1, null, Labels.NONE));
        writer.add(Event.note(7, "", "guest", "a note"));
        return Stream.of(FuzzInput.seed(new Page(1, writer.finish()).encode()));
    }
}
