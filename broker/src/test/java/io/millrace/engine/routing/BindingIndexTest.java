package io.millrace.engine.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.core.Arguments;
import io.millrace.message.Address;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.sim.FakeTableFile;
import io.millrace.sim.Messages;
import io.millrace.sim.NaiveMatch;
import io.millrace.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BindingIndexTest {
    private record Target(long id) implements Destination {
        @Override
        public String name() {
            return "q" + id;
        }
    }

    private final Messages messages = new Messages();

    @Property(tries = 200)
    void topicsMatchAsEachPatternWouldAlone(@ForAll long seed) {
        compareWithNaiveMatching("topic", new Dice(seed));
    }

    @Property(tries = 200)
    void headersMatchAsEachBindingWouldAlone(@ForAll long seed) {
        compareWithNaiveMatching("headers", new Dice(seed));
    }

    private void compareWithNaiveMatching(String type, Dice dice) {
        Store store = new Store(new FakeDisk(dice), new FakeTableFile(), new Store.Sizes(0, 1));
        BindingIndex index = BindingIndex.forType(type, new Arguments(Fields.EMPTY, "x"));
        List<Binding> bindings = new ArrayList<>();
        for (int step = 0; step < 40; step++) {
            if (!bindings.isEmpty() && dice.oneIn(3)) {
                index.remove(bindings.remove(dice.below(bindings.size())));
            } else {
                Fields arguments = dice.oneIn(5)
                        ? headers(dice)
                        : headers(dice).with("x-match", Value.of(dice.pick("all", "any", "all-with-x", "any-with-x")));
                Binding binding = new Binding(store, null, new Target(step), key(dice), arguments);
                bindings.add(binding);
                index.add(binding);
            }
            Envelope envelope = messages.create(
                            new Address("x", key(dice)), headers(dice), 0, Envelope.NO_TTL, new byte[0])
                    .envelope();
            List<Destination> found = new ArrayList<>();

            index.match(envelope, new Matches(envelope, found));

            assertThat(Set.copyOf(found))
                    .isEqualTo(bindings.stream()
                            .filter(binding -> NaiveMatch.matches(type, binding.key(), binding.arguments(), envelope))
                            .map(Binding::destination)
                            .collect(Collectors.toSet()));
        }
    }

    private static String key(Dice dice) {
        return Stream.generate(() -> dice.pick("a", "a", "b", "", "*", "#"))
                .limit(dice.below(5))
                .collect(Collectors.joining("."));
    }

    private static Fields headers(Dice dice) {
        Fields headers = Fields.EMPTY;
        for (int left = dice.below(4); left > 0; left--) {
            headers = headers.with(
                    dice.pick("a", "b", "c", "x-d"),
                    dice.pick(Value.NULL, Value.of(1), new Value.Scalar(Value.Type.INT8, 1), Value.of("1")));
        }
        return headers;
    }
}
