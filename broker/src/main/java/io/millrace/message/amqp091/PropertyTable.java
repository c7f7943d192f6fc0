package io.millrace.message.amqp091;

import static io.millrace.message.amqp091.BasicProperties.NAMES;

import io.millrace.codec.MalformedException;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/** The basic properties as a table, by their names in snake_case. */
public final class PropertyTable {
    private static final int FIRST_FLAG = 0x8000;

    private PropertyTable() {}

    /** Throws a {@link MalformedException} that names a property which is unknown, or has a value that does not fit. */
    public static BasicProperties encode(Fields table) {
        int flags = 0;
        for (Map.Entry<String, Value> entry : table.entries().entrySet()) {
            if (!NAMES.contains(entry.getKey())) {
                throw new MalformedException("there is no property '" + entry.getKey() + "'");
            }
            flags |= entry.getValue().equals(Value.NULL) ? 0 : FIRST_FLAG >>> NAMES.indexOf(entry.getKey());
        }
        FieldWriter out = new FieldWriter().uint16(flags);
        for (String name : NAMES) {
            Value value = table.get(name);
            if (value != null && !value.equals(Value.NULL)) {
                write(out, name, value);
            }
        }
        return BasicProperties.parse(out.toArray());
    }

    public static Fields decode(BasicProperties properties) {
        FieldReader in = new FieldReader(ByteBuffer.wrap(properties.bytes()));
        int flags = in.uint16();
        Map<String, Value> table = new LinkedHashMap<>();
        for (int i = 0; i < NAMES.size(); i++) {
            if ((flags & FIRST_FLAG >>> i) != 0) {
                table.put(NAMES.get(i), read(in, NAMES.get(i)));
            }
        }
        return new Fields(table);
    }

    private static Value read(FieldReader in, String name) {
        return switch (name) {
            case "headers" -> in.table();
            case "delivery_mode", "priority" -> Value.of(in.octet());
            case "timestamp" -> Value.of(in.int64());
            default -> {
                // Publishers also put binary data where there should be text.
                byte[] bytes = new byte[in.octet()];
                for (int i = 0; i < bytes.length; i++) {
                    bytes[i] = (byte) in.octet();
                }
                yield new Value.Octets(Value.Type.TEXT, bytes);
            }
        };
    }

    private static void write(FieldWriter out, String name, Value value) {
        switch (name) {
            case "headers" -> {
                boolean isEmptyArray =
                        value instanceof Value.Array array && array.items().isEmpty();
                require(value instanceof Fields || isEmptyArray, name, "a table");
                out.table(value instanceof Fields fields ? fields : Fields.EMPTY);
            }
            case "delivery_mode", "priority" -> out.octet((int) number(name, value, 255));
            case "timestamp" -> out.int64(number(name, value, Long.MAX_VALUE));
            default -> {
                require(
                        value instanceof Value.Octets text && text.bytes().length <= FieldWriter.MAX_SHORT_STRING_BYTES,
                        name,
                        "a text of up to " + FieldWriter.MAX_SHORT_STRING_BYTES + " bytes");
                out.shortString(value.toString());
            }
        }
    }

    private static long number(String name, Value value, long max) {
        String digits = value.toString();
        require(digits.matches("\\d{1,18}") && Long.parseLong(digits) <= max, name, "a whole number from 0 to " + max);
        return Long.parseLong(digits);
    }

    private static void require(boolean holds, String name, String expected) {
        if (!holds) {
            throw new MalformedException("the property " + name + " must be " + expected);
        }
    }
}
