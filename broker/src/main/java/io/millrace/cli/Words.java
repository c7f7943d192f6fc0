package io.millrace.cli;

import io.millrace.admin.browse.MessageReport;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Times, counts and messages for people. */
final class Words {
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS", Locale.ROOT);

    private Words() {}

    /** In the terminal's zone. */
    static String time(long millis) {
        return CLOCK.format(Instant.ofEpochMilli(millis).atZone(ZoneId.systemDefault()));
    }

    static String duration(long millis) {
        Duration time = Duration.ofMillis(millis);
        if (time.toSeconds() == 0) {
            return millis + " ms";
        }
        if (time.toMinutes() == 0) {
            return String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
        }
        return time.toHours() == 0
                ? time.toMinutes() + " min " + time.toSecondsPart() + " s"
                : time.toHours() + " h " + time.toMinutesPart() + " min";
    }

    static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    static String messages(long number) {
        return count(number) + (number == 1 ? " message" : " messages");
    }

    static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static String body(MessageReport message) {
        return (message.bodyEncoding().equals(MessageReport.TEXT) ? "" : "base64:")
                + message.body()
                + (message.truncated() ? "..." : "");
    }

    static String shortened(String text, int maxLength) {
        return text.codePointCount(0, text.length()) <= maxLength
                ? text
                : text.substring(0, text.offsetByCodePoints(0, maxLength - 3)) + "...";
    }

    static String orDash(String text) {
        return text.isEmpty() ? "-" : text;
    }
}
