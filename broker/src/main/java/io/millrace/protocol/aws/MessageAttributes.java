package io.millrace.protocol.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.message.aws.Attribute;
import io.millrace.message.aws.AwsText;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Reads, checks and writes the attributes of a message, which SQS and SNS share. */
public final class MessageAttributes {
    private static final int MAX_NAME_LENGTH = 256;
    private static final int MAX_NUMBER_LENGTH = 512;
    private static final int MAX_DIGITS = 38;
    private static final BigDecimal LEAST = new BigDecimal("1e-128");
    private static final BigDecimal GREATEST = new BigDecimal("1e126");
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]+(\\.[A-Za-z0-9_-]+)*");
    private static final Pattern TYPE = Pattern.compile("(String|Number|Binary)(\\..+)?");

    private MessageAttributes() {}

    /** Reads those that are given. Their number is for the caller to limit. */
    public static SortedMap<String, Attribute> read(Input input, Shape map) {
        SortedMap<String, Attribute> attributes = new TreeMap<>();
        input.structureMap(map).forEach((name, value) -> attributes.put(checkedName(name), readValue(name, value)));
        return attributes;
    }

    public static Attribute readValue(String name, Input value) {
        String type = value.text("DataType");
        if (type == null
                || type.length() > MAX_NAME_LENGTH
                || !TYPE.matcher(type).matches()
                || !AwsText.isAllowed(type)) {
            throw AwsException.invalidValue("The message attribute '" + name + "' has an invalid message attribute"
                    + " type, the set of supported type prefixes is Binary, Number, and String.");
        }
        if (type.startsWith(Attribute.BINARY)) {
            byte[] bytes = value.binary("BinaryValue");
            if (bytes == null || bytes.length == 0) {
                throw empty(name, type);
            }
            return new Attribute(type, bytes);
        }
        String text = value.text("StringValue");
        if (text == null || text.isEmpty()) {
            throw empty(name, type);
        }
        if (!AwsText.isAllowed(text)) {
            throw AwsException.invalidValue(
                    "The message attribute '" + name + "' has a character that is not allowed.");
        }
        if (type.startsWith(Attribute.NUMBER) && !isNumber(text)) {
            throw AwsException.invalidValue("Could not cast message attribute '" + name + "' value to number.");
        }
        return Attribute.of(type, text);
    }

    public static void write(Output out, Shape map, Map<String, Attribute> attributes) {
        out.structureMap(map, attributes, (attribute, value) -> {
            if (attribute.isBinary()) {
                value.binary("BinaryValue", attribute.value());
            } else {
                value.utf8("StringValue", attribute.value());
            }
            value.text("DataType", attribute.type());
        });
    }

    /** What they add to the size of their message. */
    public static int size(Map<String, Attribute> attributes) {
        int size = 0;
        for (Map.Entry<String, Attribute> entry : attributes.entrySet()) {
            Attribute attribute = entry.getValue();
            size += entry.getKey().length() + attribute.type().getBytes(UTF_8).length + attribute.value().length;
        }
        return size;
    }

    private static String checkedName(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        if (name.length() > MAX_NAME_LENGTH
                || !NAME.matcher(name).matches()
                || lower.startsWith("aws.")
                || lower.startsWith("amazon.")) {
            throw AwsException.invalidValue("The message attribute name '" + name + "' is invalid. Attribute name can"
                    + " contain A-Z, a-z, 0-9, underscore (_), hyphen (-), and period (.) characters.");
        }
        return name;
    }

    private static boolean isNumber(String text) {
        if (text.length() > MAX_NUMBER_LENGTH) {
            return false;
        }
        try {
            BigDecimal size = new BigDecimal(text).abs();
            return size.signum() == 0
                    || (size.compareTo(LEAST) >= 0
                            && size.compareTo(GREATEST) <= 0
                            && size.stripTrailingZeros().precision() <= MAX_DIGITS);
        } catch (NumberFormatException e) {
            return false;
        }
    }

    private static AwsException empty(String name, String type) {
        return AwsException.invalidValue("The message attribute '" + name
                + "' must contain non-empty message attribute value for message attribute type '" + type + "'.");
    }
}
