package io.millrace.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({
        "30, 30000",
        "30s, 30000",
        "2m, 120000",
        "500ms, 500",
        "1.5, 1500",
        "1h30m, 5400000",
        "5min, 300000",
        "0, 0"
    })
    void readsTheUsualSpellings(String text, long millis) {
        assertThat(Durations.parse(text)).hasMillis(millis);
    }
}
