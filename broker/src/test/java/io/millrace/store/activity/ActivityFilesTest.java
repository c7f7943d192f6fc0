package io.millrace.store.activity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.message.Fields;
import io.millrace.message.Labels;
import io.millrace.message.Neutral;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ActivityFilesTest {
    private static final Place QUEUE = new Place(1, "/", "q", Place.QUEUE);
    private static final long DAY = 86_400_000;
    private static final ActivityLimits LIMITS = new ActivityLimits(64 << 10, 8 * DAY);

    private FakeDisk disk = new FakeDisk(new Dice(1));
    private ActivityFiles files;
    private Recorder recorder;

    @Test
    void afterAPowerCutReplayLeavesEachEventOnce() {
        for (long seed = 0; seed < 30; seed++) {
            disk = new FakeDisk(new Dice(seed));
            open(0);
            long checkpoint = 20 * seed;
            publish(1, checkpoint);
            checkpoint(checkpoint);
            publish(checkpoint + 1, 700);
            disk.cutPower();

            open(checkpoint);
            assertThat(trace(checkpoint + 1).stories()).isEmpty();
            publish(checkpoint + 1, 700);

            for (long number : List.of(1L, Math.max(1, checkpoint), checkpoint + 1, 700L)) {
                Trace trace = trace(number);
                assertThat(trace.problems()).isEmpty();
                assertThat(trace.stories())
                        .singleElement()
                        .satisfies(story -> assertThat(story.events()).hasSize(1));
            }
        }
    }

    @Test
    void theOldestGoWhenTheSizeIsReached() {
        open(0);
        publish(1, 10_000);

        assertThat(bytesOnDisk()).isBetween(LIMITS.maxBytes() * 3 / 4, LIMITS.maxBytes());
        assertThat(trace(1).stories()).isEmpty();
        assertThat(trace(1).sinceMillis()).isGreaterThan(5_000);
        assertThat(trace(10_000).stories()).hasSize(1);
    }

    @Test
    void allGoesWithAgeEvenIfNothingMoreHappens() {
        open(0);
        publish(1, 10);
        checkpoint(10);

        files.dropOld(files.ageingMillis());
        assertThat(trace(1).stories()).hasSize(1);
        assertThat(files.ageingMillis()).isEqualTo(8 * DAY + 11);
        files.dropOld(files.ageingMillis());

        assertThat(bytesOnDisk()).isZero();
        assertThat(files.ageingMillis()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void damageIsNamedAndTheRestIsStillTold() {
        open(0);
        publish(1, 700);
        checkpoint(700);
        disk.damage(ClosedFile.path(1), 100, 1);

        assertThat(trace(1).problems()).singleElement().asString().contains("0001.activity", "checksum");
        assertThat(trace(700).stories()).hasSize(1);
    }

    @Test
    void aFailedSyncCostsOnlyTheRecordAndIsOwnedUpTo() {
        open(0);
        publish(1, 10);
        disk.failSync(1);
        checkpoint(10);
        publish(11, 11);

        assertThat(trace(10).stories()).isEmpty();
        assertThat(trace(10).problems()).singleElement().asString().contains("no record");
        assertThat(trace(11).stories()).hasSize(1);
    }

    @Test
    void aNodeThatTookAPeersCheckpointKnowsOfItsGap() {
        open(0);
        publish(1, 10);
        checkpoint(10);

        open(50);
        publish(51, 60);

        assertThat(trace(5).problems()).singleElement().asString().contains("no record");
        assertThat(trace(55).problems()).isEmpty();
    }

    @Test
    void aTraceReadsFewPagesHoweverManyHaveAnEventOfItsQueue() {
        files = new ActivityFiles(disk, new ActivityLimits(64 << 20, DAY), 0);
        recorder = new Recorder(files, Runnable::run);
        for (long number = 1; number <= 2_000; number++) {
            publish(number, number);
            recorder.flush();
        }
        int[] looksAtTheClock = {0};

        Trace trace = new Tracer(files, new Everything(), () -> ++looksAtTheClock[0] < 40).byOffset(QUEUE, 1_000);

        assertThat(trace.problems()).isEmpty();
        assertThat(trace.stories()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 256, 257, 16_384, 16_385, 1_048_576, 1_048_577, Long.MAX_VALUE / 2})
    void aRunOfAnyLengthIsFoundAtBothItsEnds(long count) {
        open(0);
        recorder.add(
                new Event(1, Happening.PUBLISHED, "/", "", "", List.of(new Spot(QUEUE, 15)), count, null, Labels.NONE));
        recorder.flush();

        assertThat(List.of(14L, 15L, 14 + count, 15 + count))
                .map(offset -> new Tracer(files, new Everything(), () -> true)
                        .byOffset(QUEUE, offset)
                        .stories()
                        .size())
                .containsExactly(0, 1, 1, 0);
    }

    private void open(long checkpointIndex) {
        files = new ActivityFiles(disk, LIMITS, checkpointIndex);
        recorder = new Recorder(files, Runnable::run);
    }

    /** Each in a batch of its own, whose index and time are its number. */
    private void publish(long first, long last) {
        for (long number = first; number <= last; number++) {
            recorder.beginBatch(number, number);
            Labels labels = Labels.of(new Neutral("m" + number, null, null, null, -1, Fields.EMPTY), List.of());
            recorder.add(new Event(
                    number, Happening.PUBLISHED, "/", "", "", List.of(new Spot(QUEUE, number)), 1, null, labels));
        }
    }

    private void checkpoint(long index) {
        recorder.flushUpTo(index);
        files.sync();
    }

    private Trace trace(long number) {
        recorder.flush();
        return new Tracer(files, new Everything(), () -> true)
                .byLabel(("m" + number).getBytes(UTF_8), EnumSet.allOf(Labels.Kind.class));
    }

    private long bytesOnDisk() {
        return ClosedFile.numbersOn(disk).stream()
                .mapToLong(number -> disk.open(ClosedFile.path(number)).size())
                .sum();
    }

    private static final class Everything implements Clearance {
        @Override
        public boolean covers(Place place) {
            return true;
        }

        @Override
        public boolean coversAllOf(String virtualHost) {
            return true;
        }

        @Override
        public boolean coversNotesOf(String virtualHost) {
            return true;
        }
    }
}
