package io.millrace.store.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.store.disk.DamageException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RocksTableFolderTest {
    private static final byte[] KEY = Keys.of(0xFF, 1);

    @TempDir
    private Path shard;

    private TableFolder tables;

    @BeforeEach
    void saveATable() {
        tables = new RocksTableFolder(shard);
        save(tables.open(), 1);
    }

    @Test
    void aViewIgnoresLaterCommits() {
        try (TableFile table = tables.open();
                TableFile.View view = table.view()) {
            table.commit(List.of(), List.of(new TableFile.Change(Keys.of(1), new byte[0]), change(2)));

            List<Row> rows = new ArrayList<>();
            view.visit(new byte[0], rows::add);
            assertThat(rows).extracting(Row::key).containsExactly(KEY);
            assertThat(view.get(KEY)).containsExactly(1);
        }
    }

    @Test
    void anIncomingTableStartsEmptyAndCountsOnlyOncePromoted() {
        save(tables.openIncoming(), 2);
        try (TableFile again = tables.openIncoming()) {
            assertThat(again.get(KEY)).isNull();
        }
        assertThat(tables.hasIncoming()).isTrue();
        tables.discardIncoming();
        assertThat(tables.hasIncoming()).isFalse();
        assertThat(saved()).containsExactly(1);

        save(tables.openIncoming(), 3);
        tables.promoteIncoming();

        assertThat(saved()).containsExactly(3);
        assertThat(shard.toFile().list()).containsExactly("table");
    }

    @Test
    void aSwapThatACrashCutShortIsFinished() throws IOException {
        save(tables.openIncoming(), 2);
        Files.move(shard.resolve("table.incoming"), shard.resolve("table.promoted"));
        Files.delete(file("CURRENT"));

        assertThat(tables.hasIncoming()).isFalse();
        assertThat(saved()).containsExactly(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"CURRENT", "MANIFEST-*", "*.sst"})
    void aMissingFileIsDamageThatAPromotionRepairs(String glob) throws IOException {
        Files.delete(file(glob));
        assertDamaged();

        save(tables.openIncoming(), 2);
        tables.promoteIncoming();

        assertThat(saved()).containsExactly(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"CURRENT", "MANIFEST-*", "*.sst"})
    void aChangedByteIsDamage(String glob) throws IOException {
        byte[] bytes = Files.readAllBytes(file(glob));
        bytes[10] ^= 1;
        Files.write(file(glob), bytes);

        assertDamaged();
    }

    @Test
    void aCreationThatACrashCutShortIsNoDamage() throws IOException {
        Files.move(shard.resolve("table"), shard.resolve("aside"));
        Path folder = Files.createDirectory(shard.resolve("table"));
        for (String name : List.of("LOG", "LOCK", "MANIFEST-000001", "000001.dbtmp")) {
            Files.createFile(folder.resolve(name));
        }

        assertThat(saved()).isNull();
    }

    private void assertDamaged() {
        assertThatThrownBy(this::saved)
                .isInstanceOf(DamageException.class)
                .hasMessageContaining(shard.resolve("table").toString());
    }

    private Path file(String glob) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(shard.resolve("table"), glob)) {
            return files.iterator().next();
        }
    }

    private byte[] saved() {
        try (TableFile table = tables.open()) {
            return table.get(KEY);
        }
    }

    private static void save(TableFile table, int value) {
        try (table) {
            table.commit(List.of(), List.of(change(value)));
        }
    }

    private static TableFile.Change change(int value) {
        return new TableFile.Change(KEY, new byte[] {(byte) value});
    }
}
