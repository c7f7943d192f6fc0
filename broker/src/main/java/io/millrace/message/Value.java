package io.millrace.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A typed value in a header or an argument. It keeps the exact type that its sender chose. */
public sealed interface Value permits Value.Scalar, Value.Octets, Value.Array, Fields {
    /** How deep arrays and tables may nest. */
    int MAX_DEPTH = 64;

    Value NULL = new Scalar(Type.NULL, 0);

    /** Stored by position. */
    enum Type {
        NULL,
        BOOLEAN,
        INT8,
        UINT8,
        INT16,
        UINT16,
        INT32,
        UINT32,
        INT64,
        FLOAT,
        DOUBLE,
        DECIMAL,
        TIMESTAMP,
        TEXT,
        BYTES,
        ARRAY,
        TABLE;

        public boolean isInteger() {
            return compareTo(INT8) >= 0 && compareTo(INT64) <= 0;
        }
    }

    Type type();

    /** An equal value for all that mean the same: integers of any width, text and bytes, tables in any order. */
    Value canonical();

    void write(Encoder out);

    static Value of(String text) {
        return new Octets(Type.TEXT, text.getBytes(UTF_8));
    }

    static Value of(long number) {
        return new Scalar(Type.INT64, number);
    }

    static Value of(boolean flag) {
        return new Scalar(Type.BOOLEAN, flag ? 1 : 0);
    }

    static Value read(Decoder in, int depth) {
        if (depth > MAX_DEPTH) {
            throw new MalformedException("values nest deeper than " + MAX_DEPTH);
        }
        Type type = in.choice(Type.values());
        return switch (type) {
            case TEXT, BYTES -> new Octets(type, in.bytes());
            case ARRAY -> new Array(in.list(items -> read(items, depth + 1)));
            case TABLE -> Fields.readEntries(in, depth);
            default -> new Scalar(type, in.signed());
        };
    }

    /** Floating-point numbers keep their IEEE bits, a decimal its scale above its 32 bits, a timestamp seconds. */
    record Scalar(Type type, long bits) implements Value {
        @Override
        public Value canonical() {
            if (type == Type.FLOAT) {
                return new Scalar(Type.DOUBLE, Double.doubleToLongBits(Float.intBitsToFloat((int) bits)));
            }
            return type.isInteger() ? of(bits) : this;
        }

        @Override
        public void write(Encoder out) {
            out.choice(type).signed(bits);
        }

        @Override
        public String toString() {
            return switch (type) {
                case NULL -> "null";
                case BOOLEAN -> String.valueOf(bits != 0);
                case FLOAT -> String.valueOf(Float.intBitsToFloat((int) bits));
                case DOUBLE -> String.valueOf(Double.longBitsToDouble(bits));
                case DECIMAL -> new BigDecimal(BigInteger.valueOf(bits << 32 >> 32), (int) (bits >>> 32)).toString();
                default -> String.valueOf(bits);
            };
        }
    }

    /** Text is kept as bytes, because clients also send binary data under that type. */
    record Octets(Type type, byte[] bytes) implements Value {
        @Override
        public Value canonical() {
            return new Octets(Type.TEXT, bytes);
        }

        @Override
        public void write(Encoder out) {
            out.choice(type).bytes(bytes);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Octets that && type == that.type && Arrays.equals(bytes, that.bytes);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(bytes);
        }

        @Override
        public String toString() {
            return new String(bytes, UTF_8);
        }
    }

    record Array(List<Value> items) implements Value {
        @Override
        public Type type() {
            return Type.ARRAY;
        }

        @Override
        public Value canonical() {
            return new Array(items.stream().map(Value::canonical).toList());
        }

        @Override
        public void write(Encoder out) {
            out.choice(Type.ARRAY).list(items, Value::write);
        }

        @Override
        public String toString() {
            return items.toString();
        }
    }
}
