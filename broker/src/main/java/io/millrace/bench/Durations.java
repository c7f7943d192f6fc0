package io.millrace.bench;

import io.millrace.codec.DurationText;
import java.math.BigDecimal;
import java.time.Duration;
import picocli.CommandLine.TypeConversionException;

/** Durations as they are typed on the command line. */
final class Durations {
    private static final Duration LIMIT = Duration.ofDays(365);

    private Durations() {}

    /** Reads a number with a unit, as in {@code 500ms} or {@code 2m}. A bare number is in seconds. */
    static Duration parse(String text) {
        Duration duration = DurationText.parse(text.matches("[\\d.]+") ? text + "s" : text)
                .orElseThrow(() ->
                        new TypeConversionException("'" + text + "' is not a duration such as 30, 30s, 2m or 500ms"));
        if (duration.isNegative() || duration.compareTo(LIMIT) > 0) {
            throw new TypeConversionException("'" + text + "' is not between 0 and " + LIMIT.toDays() + " days");
        }
        return duration;
    }

    static String format(Duration duration) {
        return BigDecimal.valueOf(duration.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
    }
}
