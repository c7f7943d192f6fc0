package io.millrace.store.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sim.Dice;
import io.millrace.sim.FakeTableFile;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableTest {
    private static final int TAG = 0x90;

    @Property(tries = 200)
    void behavesLikeASortedMapThroughCheckpoints(@ForAll long seed) {
        exercise(new FakeTableFile(), new Dice(seed));
    }

    @Test
    void doesSoOverRocksDbToo(@TempDir Path folder) {
        List<String> saved;
        try (RocksTableFile file = new RocksTableFile(folder)) {
            saved = exercise(file, new Dice(1));
        }
        try (RocksTableFile file = new RocksTableFile(folder)) {
            assertThat(everything(file)).isNotEmpty().isEqualTo(saved);
        }
    }

    @Test
    void unsavedValuesCountByTheirSize() {
        Table table = new Table(new FakeTableFile());
        table.put(Keys.of(TAG, 1, 1), new byte[10_000]);
        table.put(Keys.of(TAG, 1, 1), new byte[20_000]);
        table.insert(Keys.of(TAG, 1, 2), new byte[5_000]);
        assertThat(table.changedBytes()).isBetween(25_000L, 26_000L);

        table.delete(Keys.of(TAG, 1, 2));
        table.deleteAll(TAG, 1);
        assertThat(table.changedBytes()).isBetween(1L, 1_000L);
    }

    /** Returns the rows of the last commit. */
    private static List<String> exercise(TableFile file, Dice dice) {
        Table table = new Table(file);
        TreeMap<byte[], byte[]> model = new TreeMap<>(Keys.ORDER);
        List<String> saved = List.of();
        for (int round = 0; round < 12; round++) {
            change(table, model, dice);
            Table.Frozen frozen = table.freeze();
            saved = rows(model, Integer.MAX_VALUE);
            change(table, model, dice);
            frozen.commit(List.of());
            assertThat(everything(file)).isEqualTo(saved);
            change(table, model, dice);
            frozen.discard();
        }
        return saved;
    }

    private static void change(Table table, SortedMap<byte[], byte[]> model, Dice dice) {
        for (int left = dice.below(20); left > 0; left--) {
            byte[] key = key(dice);
            if (dice.oneIn(25)) {
                long owner = Keys.number(key, 0);
                table.deleteAll(TAG, owner);
                model.subMap(Keys.of(TAG, owner), Keys.of(TAG, owner + 1)).clear();
            } else if (model.remove(key) != null) {
                table.delete(key);
            } else {
                model.put(key, dice.bytes(dice.below(3)));
                table.insert(key, model.get(key));
            }
            byte[] from = key(dice);
            byte[] to = Keys.of(TAG, Keys.number(from, 0) + dice.below(3), 160);
            int limit = dice.between(1, 12);
            assertThat(table.get(from)).isEqualTo(model.get(from));
            assertThat(show(table.scan(from, to, limit))).isEqualTo(rows(model.subMap(from, to), limit));
        }
    }

    private static byte[] key(Dice dice) {
        return Keys.of(TAG, dice.below(3), 10L * dice.below(16));
    }

    private static List<String> everything(TableFile file) {
        return show(file.scan(Keys.of(0), Keys.of(0xFF), Integer.MAX_VALUE));
    }

    private static List<String> rows(SortedMap<byte[], byte[]> model, int limit) {
        return show(model.entrySet().stream()
                .limit(limit)
                .map(row -> new Row(row.getKey(), row.getValue()))
                .toList());
    }

    private static List<String> show(List<Row> rows) {
        HexFormat hex = HexFormat.of();
        return rows.stream()
                .map(row -> hex.formatHex(row.key()) + "=" + hex.formatHex(row.value()))
                .toList();
    }
}
