package io.millrace.backup;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MeterTest {
    @Test
    void aSmallSizeIsNotShownAsNothing() {
        assertThat(Meter.size(300)).isEqualTo("1 KiB");
        assertThat(Meter.size(3 << 19)).isEqualTo("1.5 MiB");
    }
}
