package io.millrace.server;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import io.millrace.codec.DurationText;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The value of each setting and where it came from: a flag, a variable, the file or the default, in that order. */
final class Settings {
    private static final String VALUE = "value";
    private static final String DEFAULT = "default";

    private record Given(ConfigValue value, String source) {}

    private final Map<Setting, Given> given = new EnumMap<>(Setting.class);

    Settings(Map<String, String> flags, Map<String, String> environment, @Nullable Path file) {
        for (Setting setting : Setting.values()) {
            put(setting, setting.defaultValue(), DEFAULT);
        }
        if (file != null) {
            read(file);
        }
        for (Setting setting : Setting.values()) {
            String value = environment.get(setting.variable());
            // For a service named millrace-amqp, Kubernetes sets MILLRACE_AMQP_PORT to a tcp:// address.
            if (value != null && !(setting.key().endsWith(".port") && value.startsWith("tcp://"))) {
                put(setting, value, setting.variable());
            }
        }
        flags.forEach((key, value) -> put(Setting.withKey(key, "flag"), value, "flag"));
    }

    String source(Setting setting) {
        return given(setting).source();
    }

    boolean isDefault(Setting setting) {
        return source(setting).equals(DEFAULT);
    }

    /** The value for people to read. A password or secret is hidden. */
    String show(Setting setting) {
        Object value = given(setting).value().unwrapped();
        if (setting.isSecret() && !text(setting).isEmpty()) {
            return "(hidden)";
        }
        return value instanceof List<?> ? String.join(",", list(setting)) : text(setting);
    }

    String text(Setting setting) {
        try {
            return given(setting).value().atKey(VALUE).getString(VALUE);
        } catch (ConfigException e) {
            throw new BadSettingException(setting.key() + " (" + source(setting) + ") must be a single value");
        }
    }

    /** A list in the file, or values between commas. */
    List<String> list(Setting setting) {
        ConfigValue value = given(setting).value();
        try {
            Stream<String> items = value instanceof List<?>
                    ? value.atKey(VALUE).getStringList(VALUE).stream()
                    : Pattern.compile(",").splitAsStream(text(setting));
            return items.map(String::strip).filter(item -> !item.isEmpty()).toList();
        } catch (ConfigException e) {
            throw new BadSettingException(setting.key() + " (" + source(setting) + ") must be a list of single values");
        }
    }

    boolean flag(Setting setting) {
        return parse(
                setting,
                "true or false",
                text -> single(text.toLowerCase(Locale.ROOT)).getBoolean(VALUE));
    }

    int integer(Setting setting, int min, int max) {
        String expected = "a whole number from " + min + " to " + max;
        int value = parse(setting, expected, Integer::parseInt);
        return check(setting, expected, value, value >= min && value <= max);
    }

    long bytes(Setting setting, long min, long max) {
        String expected = "a size such as 512KiB or 16MiB, from " + min + " to " + max + " bytes";
        long value = parse(setting, expected, text -> single(respellSize(text)).getBytes(VALUE));
        return check(setting, expected, value, value >= min && value <= max);
    }

    /** A number other than 0 needs its unit: RabbitMQ's settings take some in seconds and some in milliseconds. */
    Duration duration(Setting setting, Duration min, Duration max) {
        String expected = "a duration with its unit, such as 500ms, 30s or 5m, from " + min.toMillis() + "ms to "
                + max.toSeconds() + "s";
        return DurationText.parse(text(setting).strip())
                .filter(value -> value.compareTo(min) >= 0 && value.compareTo(max) <= 0)
                .orElseThrow(() -> invalid(setting, expected));
    }

    <T> T check(Setting setting, String expected, T value, boolean valid) {
        if (!valid) {
            throw invalid(setting, expected);
        }
        return value;
    }

    BadSettingException invalid(Setting setting, String expected) {
        return new BadSettingException(
                setting.key() + " (" + source(setting) + ") is '" + show(setting) + "', but must be " + expected);
    }

    private <T> T parse(Setting setting, String expected, Function<String, T> parser) {
        try {
            return parser.apply(text(setting).strip());
        } catch (ConfigException | IllegalArgumentException e) {
            throw invalid(setting, expected);
        }
    }

    private void read(Path file) {
        Map<Setting, String> sources = new EnumMap<>(Setting.class);
        for (SettingsFile.Line line : SettingsFile.read(file)) {
            Setting setting = Setting.withKey(line.key(), line.source());
            String earlier = sources.put(setting, line.source());
            if (earlier != null) {
                throw new BadSettingException(
                        setting.key() + " is spelled in two ways, at " + earlier + " and " + line.source());
            }
            given.put(setting, new Given(line.value(), line.source()));
        }
    }

    private void put(Setting setting, String value, String source) {
        given.put(setting, new Given(ConfigValueFactory.fromAnyRef(value), source));
    }

    private Given given(Setting setting) {
        return requireNonNull(given.get(setting));
    }

    /** The library knows each unit's symbol in one letter case only. */
    private static String respellSize(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        return lower.contains("byte")
                ? lower
                : text.toUpperCase(Locale.ROOT).replace('I', 'i').replace("KB", "kB");
    }

    private static Config single(String text) {
        return ConfigValueFactory.fromAnyRef(text).atKey(VALUE);
    }
}
