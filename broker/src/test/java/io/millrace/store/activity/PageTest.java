package io.millrace.store.activity;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.message.Labels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PageTest {
    private static final List<Place> PLACES = List.of(new Place(7, "/", "a", Place.QUEUE), new Place(9, "/", "b", 3));
    private static final List<Happening> KINDS =
            List.of(Happening.PUBLISHED, Happening.DELIVERED, Happening.RETURNED, Happening.ACKNOWLEDGED);

    @Test
    void eachMessageKeepsItsEventsInTheirOrderHoweverTheyAreJoined() {
        for (long seed = 0; seed < 500; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            PageWriter writer = new PageWriter();
            List<Event> written = new ArrayList<>();
            for (int i = 0; i < 100; i++) {
                Spot spot = new Spot(PLACES.get(random.nextInt(8) / 7), random.nextInt(5));
                Happening kind = KINDS.get(random.nextInt(KINDS.size()));
                written.add(
                        event(i / 60, kind, random.nextInt(9) == 0 ? "other" : "one", spot, 1 + random.nextInt(9) / 8));
                writer.add(written.get(i));
            }

            assertThat(bySpot(PageReader.read(writer.finish())))
                    .as("seed " + seed)
                    .isEqualTo(bySpot(written));
        }
    }

    @Test
    void messagesThatPassInTurnTakeLessThanAByteEach() {
        PageWriter writer = new PageWriter();
        for (int offset = 0; offset < 10_000; offset++) {
            for (Happening kind : List.of(Happening.PUBLISHED, Happening.DELIVERED, Happening.ACKNOWLEDGED)) {
                writer.add(event(1, kind, "guest", new Spot(PLACES.get(0), offset), 1));
            }
        }

        assertThat(writer.size()).isLessThan(2_000);
        assertThat(bySpot(PageReader.read(writer.finish()))).hasSize(10_000);
    }

    private static Event event(long millis, Happening kind, String actor, Spot spot, int count) {
        return new Event(millis, kind, "/", actor, "", List.of(spot), count, null, Labels.NONE);
    }

    private static Map<Spot, List<String>> bySpot(List<Event> events) {
        Map<Spot, List<String>> stories = new HashMap<>();
        for (Event event : events) {
            LongStream.range(0, event.count())
                    .forEach(position -> stories.computeIfAbsent(
                                    event.spots().get(0).plus(position), spot -> new ArrayList<>())
                            .add(event.timeMillis() + " " + event.kind() + " " + event.actor()));
        }
        return stories;
    }
}
