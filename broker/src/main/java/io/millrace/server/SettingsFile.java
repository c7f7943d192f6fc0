package io.millrace.server;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.ConfigValue;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a file of settings. It is HOCON, less the few forms that would silently mean something else than they seem. */
final class SettingsFile {
    record Line(String key, ConfigValue value, String source) {}

    private enum Pitfall {
        CUT_VALUE("[=:]\\s*[^\\s\"#]+(#|//).*", "a value that contains # or // needs double quotes"),
        SINGLE_QUOTES("[=:][\\s\\[]*'.*", "use double quotes, not single ones"),
        NO_VALUE("[=:]\\s*(#.*)?", "the value is missing; write \"\" for an empty one");

        private final Pattern line;
        private final String advice;

        Pitfall(String afterKey, String advice) {
            this.line = Pattern.compile("\\uFEFF?\\s*[\\w.-]+\\s*" + afterKey);
            this.advice = advice;
        }
    }

    /** An include of a missing file would pass unnoticed, and one of a URL would fetch it. */
    private static final Pattern INCLUDE = Pattern.compile("(^\\uFEFF?|[{,])\\s*include\\s*(\"|\\w+\\()");

    private SettingsFile() {}

    /** The settings in the order of their lines. */
    static List<Line> read(Path file) {
        List<String> lines = lines(file);
        for (int i = 0; i < lines.size(); i++) {
            check(lines.get(i), file + ":" + (i + 1));
        }
        ConfigParseOptions options = ConfigParseOptions.defaults().setOriginDescription(file.toString());
        try {
            return ConfigFactory.parseString(String.join("\n", lines), options).resolve().entrySet().stream()
                    .sorted(Comparator.comparingInt(
                            entry -> entry.getValue().origin().lineNumber()))
                    .map(entry -> new Line(
                            String.join(".", ConfigUtil.splitPath(entry.getKey())),
                            entry.getValue(),
                            file + ":" + entry.getValue().origin().lineNumber()))
                    .toList();
        } catch (ConfigException e) {
            // The library's advice to rename the file does not hold here.
            throw unreadable(String.valueOf(e.getMessage()).replaceFirst(", or you may be able to rename[^)]*", ""));
        }
    }

    private static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file);
        } catch (NoSuchFileException e) {
            throw unreadable(file + ": no such file");
        } catch (CharacterCodingException e) {
            throw unreadable(file + ": save it as UTF-8");
        } catch (IOException e) {
            throw unreadable(file + ": " + e);
        }
    }

    private static void check(String line, String source) {
        if (INCLUDE.matcher(line).find()) {
            throw unreadable(source + ": include is not supported");
        }
        for (Pitfall pitfall : Pitfall.values()) {
            if (pitfall.line.matcher(line).matches()) {
                throw unreadable(source + ": " + pitfall.advice);
            }
        }
    }

    private static BadSettingException unreadable(String whereAndWhy) {
        return new BadSettingException("cannot read the settings in " + whereAndWhy);
    }
}
