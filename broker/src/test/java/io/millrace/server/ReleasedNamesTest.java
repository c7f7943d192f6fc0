package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** Scripts written against a release must go on working, so released-names.txt may gain names, and never lose one. */
class ReleasedNamesTest {
    @Test
    void everySettingAndFlagOfAReleaseIsStillThere() throws IOException {
        try (InputStream file = getClass().getResourceAsStream("released-names.txt")) {
            Stream<String> settings = Stream.of(Setting.values()).map(Setting::key);

            assertThat(Stream.concat(settings, flags(Main.commandLine())))
                    .containsAll(new String(file.readAllBytes(), UTF_8)
                            .lines()
                            .flatMap(ReleasedNamesTest::namesIn)
                            .toList());
        }
    }

    /** A line is a setting, or a command with a colon and its flags. */
    private static Stream<String> namesIn(String line) {
        String[] parts = line.split(": ", 2);
        return parts.length == 1
                ? Stream.of(line)
                : Stream.of(parts[1].split(" ", -1)).map(flag -> parts[0] + " " + flag);
    }

    private static Stream<String> flags(CommandLine command) {
        String name = command.getCommandSpec().qualifiedName();
        Stream<String> own =
                command.getCommandSpec().optionsMap().keySet().stream().map(flag -> name + " " + flag);
        return Stream.concat(own, command.getSubcommands().values().stream().flatMap(ReleasedNamesTest::flags));
    }
}
