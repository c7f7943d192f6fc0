package io.millrace.engine.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.millrace.engine.core.Arguments;
import io.millrace.engine.queue.SteppedEngine;
import io.millrace.message.Address;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.sim.FakeTableFile;
import io.millrace.store.Store;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConsistentHashTest {
    private static final int KEYS = 6_000;

    private record Named(long id, String name) implements Destination {}

    private final Store store = new Store(new FakeDisk(new Dice(1)), new FakeTableFile(), new Store.Sizes(0, 1));
    private final BindingIndex index = BindingIndex.forType("x-consistent-hash", new Arguments(Fields.EMPTY, "x"));

    @Test
    void keysAreSharedByWeightAndOnlyTheOldestBindingCounts() {
        bind(1, "a", "1");
        bind(2, "b", "1");
        bind(3, "c", "4");
        bind(1, "a", "100");

        List<String> chosen = routeAll();

        assertThat(Collections.frequency(chosen, "a")).isCloseTo(KEYS / 6, withinPercentage(8));
        assertThat(Collections.frequency(chosen, "c")).isCloseTo(4 * KEYS / 6, withinPercentage(4));
    }

    @Test
    void onlyTheKeysOfAQueueThatLeavesMoveAndTheyReturnWithItsName() {
        bind(1, "a", "2");
        Binding middle = bind(2, "b", "3");
        bind(3, "c", "3");
        List<String> before = routeAll();

        index.remove(middle);
        List<String> without = routeAll();
        bind(4, "b", "3");

        assertThat(IntStream.range(0, KEYS)
                        .filter(key -> !before.get(key).equals(without.get(key)))
                        .mapToObj(before::get))
                .containsOnly("b");
        assertThat(routeAll()).isEqualTo(before);
    }

    @Test
    void aHeaderMayTakeTheKeysPlace() {
        SteppedEngine engine = new SteppedEngine();
        engine.declareExchange("x", "x-consistent-hash", "hash-header", "user");
        for (String queue : List.of("a", "b")) {
            engine.declare(queue);
            engine.bind("x", queue, "1");
        }
        for (int number = 0; number < 40; number++) {
            engine.publishTo("x", "key" + number, "user" + number % 20, "user", number % 20);
        }

        assertThat(engine.drain("a")).isNotEmpty().doesNotContainAnyElementsOf(engine.drain("b"));
    }

    @Test
    void mistakesAreRefused() {
        SteppedEngine engine = new SteppedEngine();
        engine.declareExchange("x", "x-consistent-hash");
        engine.declare("q");

        for (String weight : List.of("", "0", "-1", "1.5", "a", "9".repeat(19))) {
            assertThatThrownBy(() -> engine.bind("x", "q", weight)).hasMessageContaining("integer greater than 0");
        }
        assertThatThrownBy(() -> engine.declareExchange("y", "x-consistent-hash", "hash-property", "type"))
                .hasMessageContaining("message_id");
        assertThatThrownBy(() -> engine.declareExchange(
                        "y", "x-consistent-hash", "hash-property", "timestamp", "hash-header", "h"))
                .hasMessageContaining("mutually exclusive");
    }

    private Binding bind(long id, String name, String weight) {
        Binding binding = new Binding(store, null, new Named(id, name), weight, Fields.EMPTY);
        index.add(binding);
        return binding;
    }

    private List<String> routeAll() {
        List<Destination> found = new ArrayList<>();
        for (int key = 0; key < KEYS; key++) {
            Envelope envelope = new Envelope(
                    Format.NEUTRAL, new Address("x", String.valueOf(key)), 0, Envelope.NO_TTL, new byte[0]);
            index.match(envelope, new Matches(envelope, found));
        }
        return found.stream().map(Destination::name).toList();
    }
}
