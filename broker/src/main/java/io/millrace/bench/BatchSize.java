package io.millrace.bench;

import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** How many messages a sender publishes before it waits for their confirms. Both bounds are inclusive. */
record BatchSize(int min, int max) {
    private static final int LIMIT = 10_000;
    private static final Pattern FORM = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    static BatchSize parse(String text) {
        Matcher form = FORM.matcher(text);
        if (form.matches()) {
            int min = Integer.parseInt(form.group(1));
            int max = form.group(2) == null ? min : Integer.parseInt(form.group(2));
            if (1 <= min && min <= max && max <= LIMIT) {
                return new BatchSize(min, max);
            }
        }
        throw new TypeConversionException("'" + text + "' is not N or MIN-MAX, from 1 to " + LIMIT);
    }

    int draw() {
        return ThreadLocalRandom.current().nextInt(min, max + 1);
    }
}
