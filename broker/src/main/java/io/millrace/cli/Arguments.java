package io.millrace.cli;

import io.millrace.admin.MemberEntry;
import io.millrace.codec.DurationText;
import java.util.OptionalInt;
import java.util.function.Supplier;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the arguments of the commands. */
final class Arguments {
    static final class NodeId implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return parsed(() -> MemberEntry.parseId(text));
        }
    }

    static final class Member implements ITypeConverter<MemberEntry> {
        @Override
        public MemberEntry convert(String text) {
            return parsed(() -> MemberEntry.parse(text, OptionalInt.empty()));
        }
    }

    static final class Millis implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return DurationText.parse(text.strip())
                    .orElseThrow(() -> new TypeConversionException("a duration needs its unit, as in 30s or 1h"))
                    .toMillis();
        }
    }

    static final class Positive implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            if (!text.matches("[1-9][0-9]{0,17}")) {
                throw new TypeConversionException("a count is a whole number from 1 up");
            }
            return Long.valueOf(text);
        }
    }

    /** For a flag that narrows a choice, which a script's variable that was never set must not widen. */
    static final class NotEmpty implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            if (text.isEmpty()) {
                throw new TypeConversionException("it is empty; leave it out to match any");
            }
            return text;
        }
    }

    private Arguments() {}

    /** Picocli would print any other exception with the name of its class. */
    private static <T> T parsed(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }
}
