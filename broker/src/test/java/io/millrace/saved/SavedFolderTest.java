package io.millrace.saved;

import static org.assertj.core.api.Assertions.assertThatCode;

import io.millrace.server.Commands;
import io.millrace.server.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Data that a release stored must open, whole, in every later one. A release's folder is never written again. */
class SavedFolderTest {
    @ParameterizedTest
    @ValueSource(strings = "0.1.0.zip")
    void aFolderThatAKilledReleaseLeftOpensWhole(String release, @TempDir Path data) throws Exception {
        SavedFolders.unzip(release, data);
        Commands.run("verify", data).succeeded();

        try (TestServer server = new TestServer(data, SavedFolderWriter.SETTINGS);
                Clients clients = new Clients(server)) {
            List<Exhibit> exhibits = Stream.of(Exhibit.Layer.values())
                    .flatMap(layer -> Exhibit.all(clients, layer))
                    .toList();
            exhibits.forEach(
                    exhibit -> assertThatCode(exhibit::check).as("%s", exhibit).doesNotThrowAnyException());
            server.advanceClock(Duration.ofHours(2));
            exhibits.forEach(exhibit ->
                    assertThatCode(exhibit::checkLater).as("%s", exhibit).doesNotThrowAnyException());
        }
    }
}
