package io.millrace.admin.figures;

import java.math.BigDecimal;
import java.math.MathContext;

/** Figures as a person would say them. */
public final class Words {
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private Words() {}

    public static String number(double value) {
        return BigDecimal.valueOf(Math.round(value * 100), 2)
                .round(THREE_DIGITS)
                .stripTrailingZeros()
                .toPlainString();
    }

    public static String duration(double millis) {
        if (millis < 1_000) {
            return number(millis) + " ms";
        }
        if (millis < 120_000) {
            return number(millis / 1_000) + " s";
        }
        return millis < 7_200_000 ? number(millis / 60_000) + " min" : number(millis / 3_600_000) + " h";
    }

    static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
