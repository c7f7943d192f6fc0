package io.millrace.protocol.aws.sqs;

import io.millrace.message.aws.Attribute;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The attributes that a receiver has asked for. */
record Selection(List<String> system, List<String> own) {
    static final Shape ATTRIBUTE_NAMES = Shape.list("AttributeNames", "AttributeName");
    static final String ALL = "All";

    private static final Shape SYSTEM_NAMES = Shape.list("MessageSystemAttributeNames", "MessageSystemAttributeName");
    private static final Shape OWN_NAMES = Shape.list("MessageAttributeNames", "MessageAttributeName");
    private static final int MAX_NAMES = 1_000;

    static Selection read(Input input) {
        List<String> system = new ArrayList<>(input.texts(ATTRIBUTE_NAMES));
        system.addAll(input.texts(SYSTEM_NAMES));
        List<String> own = input.texts(OWN_NAMES);
        if (own.size() > MAX_NAMES) {
            throw AwsException.invalidValue("A request may name " + MAX_NAMES + " message attributes.");
        }
        return new Selection(system, own);
    }

    boolean wantsSystem(String name) {
        return system.contains(ALL) || system.contains(name);
    }

    SortedMap<String, Attribute> among(SortedMap<String, Attribute> attributes) {
        SortedMap<String, Attribute> wanted = new TreeMap<>();
        attributes.forEach((name, attribute) -> {
            if (own.stream().anyMatch(pattern -> matches(pattern, name))) {
                wanted.put(name, attribute);
            }
        });
        return wanted;
    }

    /** A pattern such as {@code order.*} stands for all that starts with {@code order}. */
    private static boolean matches(String pattern, String name) {
        return pattern.equals(name)
                || pattern.equals(ALL)
                || pattern.equals("*")
                || (pattern.endsWith(".*") && name.regionMatches(0, pattern, 0, pattern.length() - 2));
    }
}
