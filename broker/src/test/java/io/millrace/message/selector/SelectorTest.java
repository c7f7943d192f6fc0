package io.millrace.message.selector;

import static io.millrace.sim.Messages.fields;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.codec.MalformedException;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Neutral;
import io.millrace.message.Value;
import io.millrace.sim.Dice;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest {
    static final Envelope MESSAGE = envelope(fields(
            "n",
            7,
            "color",
            "red",
            "flag",
            true,
            "digits",
            "12",
            "yes",
            "true",
            "odd-name",
            "it's 5% 😀",
            "half",
            new Value.Scalar(Value.Type.FLOAT, Float.floatToIntBits(0.5f)),
            "table",
            fields("a", 1)));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        n = 7 AND color = 'red' AND flag                 | true
        n * 2 + 1 = 15 AND -n < 0 AND n / 2 > 3          | true
        half < 1 AND 0 < half AND half = 0.5             | true
        n BETWEEN 1 AND 7 AND n NOT BETWEEN 8 AND 9      | true
        color IN ('red', 'blue') AND color NOT IN ('x')  | true
        NOT n = 8                                        | true
        NOT n BETWEEN 1 AND 3 AND NOT NOT flag           | true
        NOT (n = 7 OR flag) OR NOT color = 'red'         | false
        absent IS NULL AND table IS NOT NULL             | true
        absent = 1 OR NOT absent = 1 OR absent <> 1      | false
        absent LIKE '%' OR absent NOT LIKE '%'           | false
        n <> absent OR NOT 7 = absent OR absent = gone   | false
        n <> (absent + 1) OR flag <> (absent > 1)        | false
        NOT (n = absent AND flag) OR NOT (n <> absent)   | false
        NOT (n = absent AND n = 8) AND (n = gone OR flag) | true
        n = n AND n <> half AND NOT color <> color       | true
        flag = (absent IS NULL) AND flag = (gone OR flag) | true
        (n = absent) IS NULL                           | true
        absent > 1 OR n = 7                              | true
        color LIKE 'r_d' AND color NOT LIKE 'r'          | true
        NOT color LIKE '%x%'                             | true
        "odd-name" LIKE 'it''s _!% _' ESCAPE '!'         | true
        n LIKE '7'                                       | false
        digits > 9 AND digits = '12' AND digits + 1 = 13 | true
        12 = digits AND digits BETWEEN 2 AND 20          | true
        yes = TRUE                                       | true
        color + color = 'redred'                         | false
        n + color > 2 OR flag                            | true
        color > 2 OR table = 1                           | false
        table > 1 OR flag                                | true
        color <> 1 OR NOT (absent = 1 OR n = 8)          | false
        13 BETWEEN 12 AND 20 AND NOT (absent = 1 AND n = 8) | true
        JMSMessageID = 'id' AND JMSCorrelationID IS NULL | true
        JMSPriority = 4 AND JMSTimestamp = 1000          | true
        JMSDeliveryMode = 'PERSISTENT'                   | true
        """)
    void followsSql(String selector, boolean matches) {
        assertThat(Selector.parse(selector).matches(MESSAGE)).isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        n =                                       | unexpected end
        n = 1 color                               | unexpected text at line 1, column 7
        (n = 1                                    | unexpected end
        n = 1)                                    | column 6
        n = 'open                                 | Lexical error
        n + 1                                     | a condition is needed
        n > TRUE                                  | does not suit
        'a' + 'b' = n                             | arithmetic needs numbers
        XPATH '/a'                                | not supported
        'a' LIKE 'a'                              | LIKE needs a name
        n LIKE 'a' ESCAPE 'ab'                    | one character
        (n BETWEEN 1 AND 2) + 1 BETWEEN 1 AND 2   | BETWEEN needs numbers
        """)
    void aFaultIsNamed(String selector, String fault) {
        assertRefused(selector, fault);
    }

    @Test
    void limitsAreExact() {
        assertThat(Selector.parse("(".repeat(32) + "flag" + ")".repeat(32)).matches(MESSAGE))
                .isTrue();
        assertThat(Selector.parse("flag = (".repeat(32) + "flag" + ")".repeat(32))
                        .matches(MESSAGE))
                .isTrue();
        assertRefused("(".repeat(33) + "flag" + ")".repeat(33), "deeper than 32");
        assertRefused("NOT ".repeat(33) + "flag", "deeper than 32");
        assertThat(Selector.parse("+".repeat(255) + "n = 7").matches(MESSAGE)).isTrue();
        assertRefused("n" + "+1".repeat(256) + " > 0", "more than 256 operators");
        assertThat(Selector.parse("flag" + " ".repeat(4092)).matches(MESSAGE)).isTrue();
        assertRefused("flag" + " ".repeat(4093), "longer than 4096");
    }

    @Test
    void noPatternRunsLong() {
        Subject subject = new Subject(envelope(fields("long", "a".repeat(1 << 20), "short", "a".repeat(200))));

        assertThat(Selector.parse("short NOT LIKE '" + "%a".repeat(100) + "b'").matches(subject))
                .isTrue();
        assertThat(subject.steps()).isLessThan(1000);
        assertThat(Selector.parse("long LIKE 'aa%'").matches(subject)).isTrue();
        assertThat(Selector.parse("long NOT LIKE '%" + "a".repeat(4000) + "b'").matches(subject))
                .isFalse();
        assertThat(subject.steps()).isEqualTo(Subject.MAX_STEPS + 1);
    }

    @Test
    void manyCostlySelectorsShareOneBudgetAndLeaveCheapOnesTheirTurn() {
        Subject subject = new Subject(envelope(fields("long", "a".repeat(1 << 16), "n", 7)));
        Selector costly = Selector.parse("long LIKE '%" + "a".repeat(100) + "b'");
        for (int binding = 0; binding < 100; binding++) {
            assertThat(costly.matches(subject)).isFalse();
        }

        assertThat(subject.steps()).isEqualTo(Subject.FEW_STEPS + 1);
        assertThat(Selector.parse("n = 7").matches(subject)).isTrue();
    }

    @Test
    void likeAgreesWithARegularExpression() {
        Dice dice = new Dice(1);
        for (int round = 0; round < 3000; round++) {
            String pattern = words(dice, "", "a", "b", "😀", "%", "_");
            String text = words(dice, "", "a", "b", "😀");
            assertThat(LikePattern.of(pattern, null).matches(text, new Subject(MESSAGE)))
                    .as("%s LIKE %s", text, pattern)
                    .isEqualTo(Pattern.matches(pattern.replace("%", ".*").replace('_', '.'), text));
        }
    }

    @Test
    void anyTextIsRefusedOrEvaluated() {
        Dice dice = new Dice(2);
        int accepted = 0;
        for (int round = 0; round < 10_000; round++) {
            String text = words(
                    dice,
                    " ",
                    "n",
                    "n",
                    "color",
                    "\"\"",
                    "(",
                    ")",
                    "NOT",
                    "AND",
                    "OR",
                    "BETWEEN",
                    "LIKE",
                    "ESCAPE",
                    "IN",
                    "IS",
                    "NULL",
                    "=",
                    "<",
                    "-",
                    "%",
                    "'a'",
                    "''",
                    "0",
                    "99999999999999999999",
                    "1e999",
                    "TRUE",
                    "--",
                    "/*",
                    "\\",
                    "ü");
            try {
                Selector.parse(text).matches(MESSAGE);
                accepted++;
            } catch (MalformedException e) {
                assertThat(e).hasMessageStartingWith("invalid selector: ");
            }
        }
        assertThat(accepted).isGreaterThan(100);
    }

    private static String words(Dice dice, String between, String... choices) {
        return IntStream.range(0, dice.below(7))
                .mapToObj(i -> dice.pick(choices))
                .collect(Collectors.joining(between));
    }

    private static void assertRefused(String selector, String fault) {
        assertThatThrownBy(() -> Selector.parse(selector))
                .isInstanceOf(MalformedException.class)
                .hasMessageStartingWith("invalid selector: ")
                .hasMessageContaining(fault);
    }

    private static Envelope envelope(Fields headers) {
        return Envelope.bare(Format.NEUTRAL, new Neutral("id", null, null, null, 1000, headers).encode());
    }
}
