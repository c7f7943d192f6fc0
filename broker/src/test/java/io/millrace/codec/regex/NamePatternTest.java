package io.millrace.codec.regex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamePatternTest {
    @ParameterizedTest
    @CsvSource(delimiter = ' ', textBlock = """
            ^(?!amq\\.).* orders amq.gen-1
            ^((?!error).)*$ orders an.error.queue
            .*(?<!\\.dlq)$ orders orders.dlq
            ^shop\\.(?!tmp)[[:alpha:]]+$ shop.orders shop.tmp
            (?i)^ORDERS$ Orders order
            ^[]a&&[]{2,3}$ ]& ]
            ^(?P<id>\\d{2})-é.$ 17-é😀 17-e😀
            a{,} a{,} a
            ^[[:xdigit:]]+$ c0ffee x]
            """)
    void patternsThatUsersWriteTellNamesApart(String expression, String matched, String unmatched) {
        assertThat(NamePattern.of(expression).isFoundIn(matched)).isTrue();
        assertThat(NamePattern.of(expression).isFoundIn(unmatched)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            (a; a ) is missing, at character 3
            a); a ) has no (
            *; nothing to repeat
            [a; a ] is missing
            [z-a]; out of order
            (a)\\1; \\1 is not supported
            a\\; \\ is not supported
            a*+; possessive
            (?>a); this kind of group
            a{3,2}; out of order
            a{2}{3}; nothing to repeat
            a{1,10000}; over 4 digits
            [[:words:]]; [:words:] is no class
            (((){999}){999}){999}; over 5000 parts
            """)
    void aFaultIsNamed(String expression, String fault) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NamePattern.of(expression))
                .withMessageContaining(fault);
    }

    /** A backtracking matcher would never finish these. */
    @Test
    void noExpressionBlowsUp() {
        String name = "a".repeat(254) + "!";
        for (String expression : new String[] {"^(a+)+$", "(.*a){40}b", "(|)".repeat(200) + "(?!)", "(?=(a|a)*$)a"}) {
            assertThat(NamePattern.of(expression).isFoundIn(name))
                    .as(expression)
                    .isFalse();
        }
    }

    @Test
    void classesHoldWhatTheJdksDo() {
        List<String> classes = new ArrayList<>(List.of(
                "\\d",
                "\\D",
                "\\w",
                "\\W",
                "\\s",
                "\\S",
                "[^\\W_]",
                "[-a-c\\x2e-]",
                "[\\t-\\r\\]é-ü]",
                "(?i)[^b-dX]",
                "(?i)k"));
        List.of(
                        "Alnum", "Alpha", "ASCII", "Blank", "Cntrl", "Digit", "Graph", "Lower", "Print", "Punct",
                        "Space", "Upper", "XDigit")
                .forEach(name -> classes.add("\\p{" + name + "}"));
        for (String expression : classes) {
            Pattern theirs = Pattern.compile(expression);
            NamePattern ours = NamePattern.of(
                    expression.startsWith("\\p")
                            ? expression
                                    .toLowerCase(Locale.ROOT)
                                    .replace("\\p{", "[[:")
                                    .replace("}", ":]]")
                            : expression);
            assertThat(IntStream.range(0, 300)
                            .mapToObj(Character::toString)
                            .filter(each ->
                                    ours.isFoundIn(each) != theirs.matcher(each).find()))
                    .as(expression)
                    .isEmpty();
        }
    }

    @Test
    void itAgreesWithTheJdk() {
        Random random = new Random(1);
        for (int round = 0; round < 1_500; round++) {
            String expression = expression(random, 3);
            NamePattern ours = NamePattern.of(expression);
            Pattern theirs = Pattern.compile(expression);
            for (int i = 0; i < 10; i++) {
                StringBuilder name = new StringBuilder();
                random.ints(random.nextInt(6), 0, 3).forEach(symbol -> name.append("ab.".charAt(symbol)));
                assertThat(ours.isFoundIn(name.toString()))
                        .as("%s in %s", expression, name)
                        .isEqualTo(theirs.matcher(name).find());
            }
        }
    }

    private static String expression(Random random, int depth) {
        if (depth == 0) {
            return pick(random, "a", "b", ".", "\\.", "[^a]", "^", "$", "\\b", "(?<=ab)", "(?<!b)", "a*", "b+?");
        }
        String inner = expression(random, depth - 1);
        return switch (random.nextInt(6)) {
            case 0 -> "(" + inner + "|" + expression(random, depth - 1) + ")";
            case 1 -> "(?:[ab]" + inner + ")" + pick(random, "*", "+", "?", "{2}", "{1,2}", "{2,}");
            case 2 -> pick(random, "(?=", "(?!") + inner + ")";
            default -> inner + expression(random, depth - 1);
        };
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
