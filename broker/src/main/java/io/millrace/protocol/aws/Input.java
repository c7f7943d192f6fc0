package io.millrace.protocol.aws;

import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A structure among a request's parameters, read alike from each protocol. Each member is text, a structure, in JSON and
 * CBOR a list, or in CBOR bytes. In Query, a list is a structure whose members have numbers for names.
 */
public final class Input {
    private static final int MAX_INDEX_DIGITS = 6;

    enum Format {
        QUERY,
        JSON,
        CBOR
    }

    private final Format format;
    private final Map<String, Object> members = new LinkedHashMap<>();

    Input(Format format) {
        this.format = format;
    }

    public @Nullable String text(String name) {
        Object member = members.get(name);
        return member == null ? null : asText(name, member);
    }

    /** Refuses one that is absent or empty. */
    public String required(String name) {
        String text = text(name);
        if (text == null || text.isEmpty()) {
            throw AwsException.missing(name);
        }
        return text;
    }

    public @Nullable Integer integer(String name) {
        String text = text(name);
        try {
            return text == null ? null : Integer.valueOf(text);
        } catch (NumberFormatException e) {
            throw AwsException.invalidValue(name, text, "Must be a whole number.");
        }
    }

    public boolean flag(String name) {
        return Boolean.parseBoolean(text(name));
    }

    /** In milliseconds, which CBOR's clients send as they are. The others send seconds. */
    public @Nullable Long time(String name) {
        String text = text(name);
        try {
            return text == null ? null : Math.round(Double.parseDouble(text) * (format == Format.CBOR ? 1 : 1_000));
        } catch (NumberFormatException e) {
            throw AwsException.invalidValue(name, text, "Must be a time since 1970.");
        }
    }

    /** One that is absent has no members. */
    public Input structure(String name) {
        return asStructure(name, members.getOrDefault(name, new Input(format)));
    }

    public byte @Nullable [] binary(String name) {
        if (members.get(name) instanceof byte[] bytes) {
            return bytes;
        }
        String text = text(name);
        try {
            return text == null ? null : Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw AwsException.invalidValue("The parameter " + name + " must be in Base64.");
        }
    }

    public List<String> texts(Shape list) {
        List<String> texts = new ArrayList<>();
        items(list).forEach(item -> texts.add(asText(list.name(), item)));
        return texts;
    }

    public List<Input> structures(Shape list) {
        List<Input> structures = new ArrayList<>();
        items(list).forEach(item -> structures.add(asStructure(list.name(), item)));
        return structures;
    }

    /** In the order given. */
    public Map<String, String> textMap(Shape map) {
        Map<String, String> texts = new LinkedHashMap<>();
        entries(map).forEach((key, value) -> texts.put(key, asText(map.name(), value)));
        return texts;
    }

    /** In the order given. */
    public Map<String, Input> structureMap(Shape map) {
        Map<String, Input> structures = new LinkedHashMap<>();
        entries(map).forEach((key, value) -> structures.put(key, asStructure(map.name(), value)));
        return structures;
    }

    Map<String, Object> members() {
        return members;
    }

    private Map<String, Object> entries(Shape map) {
        if (format != Format.QUERY) {
            Object member = members.get(map.name());
            return member == null ? Map.of() : asStructure(map.name(), member).members;
        }
        Map<String, Object> entries = new LinkedHashMap<>();
        for (Input entry : structures(map)) {
            String key = entry.text(map.key());
            if (key == null) {
                throw AwsException.missing(map.path() + ".N." + map.key());
            }
            entries.put(key, entry.members.getOrDefault(map.value(), ""));
        }
        return entries;
    }

    private Collection<?> items(Shape list) {
        if (format != Format.QUERY) {
            if (members.getOrDefault(list.name(), List.of()) instanceof List<?> items) {
                return items;
            }
            throw wrongType(list.name(), "a list");
        }
        String wrapper = list.wrapper();
        Object holder = wrapper == null ? this : members.get(wrapper);
        Object member = holder instanceof Input structure ? structure.members.get(list.item()) : null;
        if (member instanceof Input structure) {
            return structure.numbered();
        }
        // An empty list is sent as an empty value, and some clients leave out the number of a lone item.
        return member == null || member.equals("") ? List.of() : List.of(member);
    }

    private Collection<?> numbered() {
        SortedMap<Integer, Object> items = new TreeMap<>();
        members.forEach((name, item) -> {
            if (!name.isEmpty()
                    && name.length() <= MAX_INDEX_DIGITS
                    && name.chars().allMatch(Character::isDigit)) {
                items.put(Integer.valueOf(name), item);
            }
        });
        return items.isEmpty() ? List.of(this) : items.values();
    }

    private static String asText(String name, Object member) {
        if (member instanceof String text) {
            return text;
        }
        throw wrongType(name, "a single value");
    }

    private static Input asStructure(String name, Object member) {
        if (member instanceof Input structure) {
            return structure;
        }
        throw wrongType(name, "a structure");
    }

    private static AwsException wrongType(String name, String expected) {
        return AwsException.invalidValue("In the parameter " + name + ", " + expected + " was expected.");
    }
}
