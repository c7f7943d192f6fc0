package io.millrace.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.embedded.Millrace;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Programs written against a release must go on working, so public-api.txt may gain lines, and never lose one. */
class PublicApiTest {
    @Test
    void theApiIsTheOneThatWasPromised() throws IOException {
        List<String> promised;
        try (InputStream file = getClass().getResourceAsStream("public-api.txt")) {
            promised = new String(file.readAllBytes(), UTF_8).lines().toList();
        }

        assertThat(Stream.of(Millrace.class, WithMillrace.class).flatMap(PublicApiTest::signatures))
                .containsExactlyInAnyOrderElementsOf(promised);
    }

    private static Stream<String> signatures(Class<?> type) {
        StringWriter listing = new StringWriter();
        PrintWriter out = new PrintWriter(listing);
        String classFile = type.getResource(type.getSimpleName() + ".class").toString();
        ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-protected", classFile);
        return listing.toString()
                .lines()
                .filter(line -> !line.startsWith("Compiled from") && !line.equals("}"))
                .map(line -> type.getSimpleName() + ": " + line.strip());
    }
}
