package io.millrace.codec;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people type them: {@code 500ms}, {@code 30 sec}, {@code 1.5h}, {@code 1h30m} or {@code PT30S}. */
public final class DurationText {
    private static final Pattern PART = Pattern.compile("\\G\\s*(\\d+(?:\\.\\d+)?)\\s*([a-z]+)", CASE_INSENSITIVE);

    private DurationText() {}

    /** Empty unless it is 0, or has its units and comes to whole milliseconds. */
    public static Optional<Duration> parse(String text) {
        try {
            Duration duration = text.matches("[Pp].*") ? Duration.parse(text) : sumOfParts(text);
            return Optional.of(duration).filter(exact -> exact.equals(Duration.ofMillis(exact.toMillis())));
        } catch (DateTimeParseException | ArithmeticException | MalformedException e) {
            return Optional.empty();
        }
    }

    private static Duration sumOfParts(String text) {
        BigDecimal millis = BigDecimal.ZERO;
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
            millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(millisIn(part.group(2)))));
        }
        if (!text.equals("0") && (end == 0 || end < text.length())) {
            throw new MalformedException("not numbers with units");
        }
        return Duration.ofMillis(millis.longValueExact());
    }

    private static long millisIn(String unit) {
        return switch (unit.toLowerCase(Locale.ROOT)) {
            case "ms", "msec", "millis", "millisecond", "milliseconds" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> 1_000;
            case "m", "min", "mins", "minute", "minutes" -> 60_000;
            case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
            case "d", "day", "days" -> 86_400_000;
            default -> throw new MalformedException("unknown unit " + unit);
        };
    }
}
