package io.millrace.engine.core;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.MalformedException;
import io.millrace.engine.command.RefusedException;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.selector.Selector;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Reads the arguments of a declaration, and refuses bad ones in the words that RabbitMQ's users know.
 *
 * @param owner what they belong to, such as {@code queue 'orders' in vhost '/'}
 */
public record Arguments(Fields fields, String owner) {
    public long integer(String name, long min, long max, long otherwise) {
        Value value = fields.get(name);
        if (value == null) {
            return otherwise;
        }
        if (!(value instanceof Value.Scalar scalar && scalar.type().isInteger())) {
            throw invalid(name, "\"expected integer, got " + typeName(value) + "\"");
        }
        long number = scalar.bits();
        if (number < min || number > max) {
            String fault = number > max ? "value_too_large" : number < 0 ? "value_negative" : "value_zero";
            throw invalid(name, "{" + fault + "," + number + "}");
        }
        return number;
    }

    public boolean has(String name) {
        return fields.get(name) != null;
    }

    /** Any kind of number. */
    public double decimal(String name, double min, double max, double otherwise) {
        Value value = fields.get(name);
        if (value == null) {
            return otherwise;
        }
        Value.Type type = value.canonical().type();
        double number = type == Value.Type.INT64 || type == Value.Type.DOUBLE || type == Value.Type.DECIMAL
                ? Double.parseDouble(value.toString())
                : Double.NaN;
        if (Double.isNaN(number) || number < min || number > max) {
            throw invalid(name, "expected a number from " + min + " to " + max);
        }
        return number;
    }

    /** A count with one of RabbitMQ's units, such as {@code 7D}, in milliseconds. */
    public long interval(String name, long otherwise) {
        Value value = fields.get(name);
        if (value == null) {
            return otherwise;
        }
        String text = value.toString();
        if (value.type() != Value.Type.TEXT || !text.matches("[0-9]{1,8}[YMDhms]")) {
            throw invalid(name, "'" + text + "' is not a count with a unit of Y, M, D, h, m or s");
        }
        long seconds = switch (text.charAt(text.length() - 1)) {
            case 'Y' -> 365 * 86_400;
            case 'M' -> 30 * 86_400;
            case 'D' -> 86_400;
            case 'h' -> 3_600;
            case 'm' -> 60;
            default -> 1;
        };
        return Long.parseLong(text.substring(0, text.length() - 1)) * seconds * 1000;
    }

    public boolean flag(String name) {
        Value value = fields.get(name);
        if (value != null && value.type() != Value.Type.BOOLEAN) {
            throw invalid(name, "{unacceptable_type," + typeName(value) + "}");
        }
        return Value.of(true).equals(value);
    }

    /** A name or a routing key. */
    public @Nullable String name(String name) {
        Value value = fields.get(name);
        if (value == null) {
            return null;
        }
        if (value.type() != Value.Type.TEXT) {
            throw PRECONDITION_FAILED.because(
                    "invalid type '" + typeName(value) + "' for arg '" + name + "' in " + owner);
        }
        if (value.toString().getBytes(UTF_8).length > 255) {
            throw invalid(name, "longer than 255 bytes");
        }
        return value.toString();
    }

    /** Null if there is none. As in JMS, an empty one is none. */
    public @Nullable Selector selector() {
        Value value = fields.get(Selector.ARGUMENT);
        if (value != null && !(value instanceof Value.Octets)) {
            throw invalid(Selector.ARGUMENT, "{unacceptable_type," + typeName(value) + "}");
        }
        try {
            return value == null || value.toString().isBlank() ? null : Selector.parse(value.toString());
        } catch (MalformedException e) {
            throw PRECONDITION_FAILED.because(e.getMessage() + ", for " + owner);
        }
    }

    /** One of the given words; the first if the argument is absent. */
    public String choice(String name, String... words) {
        Value value = fields.get(name);
        if (value == null) {
            return words[0];
        }
        if (value.type() != Value.Type.TEXT) {
            throw invalid(name, "{unacceptable_type," + typeName(value) + "}");
        }
        if (!List.of(words).contains(value.toString())) {
            throw invalid(name, "'" + value + "' is not supported; use one of " + String.join(", ", words));
        }
        return value.toString();
    }

    /** The same for constants, each spelled in lower case with hyphens. */
    public <E extends Enum<E>> E choice(String name, E[] constants) {
        List<String> words = Arrays.stream(constants)
                .map(each -> each.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .toList();
        return constants[words.indexOf(choice(name, words.toArray(String[]::new)))];
    }

    public RefusedException invalid(String name, String fault) {
        return PRECONDITION_FAILED.because("invalid arg '" + name + "' for " + owner + ": " + fault);
    }

    /** Refuses a repeated declaration in which a property differs. */
    public void requireSame(String name, Object received, Object current) {
        if (!received.equals(current)) {
            throw inequivalent(name, "'" + received + "'", "'" + current + "'");
        }
    }

    /** Refuses a repeated declaration in which an argument differs. */
    public void requireSameArgument(String name, Fields currentFields) {
        Value received = fields.get(name);
        Value current = currentFields.get(name);
        if (received != null && current != null) {
            requireSame(name, received.canonical(), current.canonical());
        } else if (received != null || current != null) {
            throw inequivalent(name, describe(received), describe(current));
        }
    }

    private RefusedException inequivalent(String name, String received, String current) {
        return PRECONDITION_FAILED.because("inequivalent arg '" + name + "' for " + owner + ": received " + received
                + " but current is " + current);
    }

    private static String describe(@Nullable Value value) {
        return value == null ? "none" : "the value '" + value + "' of type '" + typeName(value) + "'";
    }

    private static String typeName(Value value) {
        return switch (value.type()) {
            case NULL -> "void";
            case BOOLEAN -> "bool";
            case INT8 -> "byte";
            case UINT8 -> "unsignedbyte";
            case INT16 -> "short";
            case UINT16 -> "unsignedshort";
            case INT32 -> "signedint";
            case UINT32 -> "unsignedint";
            case INT64 -> "long";
            case TEXT -> "longstr";
            case BYTES -> "binary";
            default -> value.type().name().toLowerCase(Locale.ROOT);
        };
    }
}
