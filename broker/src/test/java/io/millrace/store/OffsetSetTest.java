package io.millrace.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.sim.Dice;
import java.util.Objects;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class OffsetSetTest {
    private static final int SPAN = 60;

    @Property(tries = 300)
    void behavesLikeASortedSet(@ForAll long seed) {
        Dice dice = new Dice(seed);
        // Each range straddles a boundary of the bitmap's containers or pages, or of an int.
        long base = dice.pick(SPAN / 2L, 1L << 16, 1L << 30, 1L << 31, 1L << 32, 1L << 45) - SPAN / 2;
        OffsetSet set = new OffsetSet();
        TreeSet<Long> model = new TreeSet<>();
        for (int step = 0; step < 200; step++) {
            long offset = dice.oneIn(3) ? Math.max(base, set.end()) : base + dice.below(SPAN);
            switch (dice.below(20)) {
                case 0 -> set = set.copy();
                case 1 -> set = reread(set);
                case 2 -> {
                    OffsetSet others = new OffsetSet();
                    for (long other = offset; other < offset + 10; other += dice.between(1, 2)) {
                        others.add(other);
                        model.remove(other);
                    }
                    set.removeAll(others);
                }
                case 3, 4, 5, 6, 7, 8 -> assertThat(set.remove(offset)).isEqualTo(model.remove(offset));
                default -> {
                    set.add(offset);
                    model.add(offset);
                }
            }
            if (dice.oneIn(100)) {
                set.clear();
                model.clear();
            }
            long from = base + dice.below(SPAN);
            long to = from + dice.below(SPAN);
            assertThat(set.size()).isEqualTo(model.size());
            assertThat(set.contains(from)).isEqualTo(model.contains(from));
            assertThat(set.first()).isEqualTo(model.isEmpty() ? OffsetSet.NONE : model.first());
            assertThat(set.ceiling(from)).isEqualTo(Objects.requireNonNullElse(model.ceiling(from), OffsetSet.NONE));
            assertThat(set.count(from, to)).isEqualTo(model.subSet(from, to).size());
        }
    }

    @Test
    void holdsMoreOffsetsThanAnIntCanCount() {
        long end = (1L << 32) + 10;
        OffsetSet set = OffsetSet.read(
                new Decoder(new Encoder().number(0).number(end).number(0).toArray()));

        set.remove(end - 2);
        set = reread(set);

        assertThat(set.size()).isEqualTo(end - 1);
        assertThat(set.count(1, end)).isEqualTo(end - 2);
        assertThat(set.ceiling(end - 2)).isEqualTo(end - 1);
    }

    private static OffsetSet reread(OffsetSet set) {
        Encoder out = new Encoder();
        set.write(out);
        return OffsetSet.read(new Decoder(out.toArray()));
    }
}
