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

    /** A later {@code cluster.secret} would replace this value without a word, and the node would run alone. */
    private static final Pattern BARE_CLUSTER = Pattern.compile("^\\uFEFF?\\s*cluster\\s*[=:]\\s*[^\\s{]");

    private static final Pattern SECRET = Pattern.compile("(?i)(secret|password)\"?\\s*[=:]");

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
            int secretLine = e.origin() == null ? 0 : secretAt(lines, e.origin().lineNumber());
            if (secretLine > 0) {
                // The library's message would quote a part of the secret.
                throw unreadable(file + ":" + secretLine + ": this line or the next is malformed; a password or secret"
                        + " needs double quotes, with a backslash before each backslash or double quote in it");
            }
            // The library's advice to rename the file does not hold here.
            throw unreadable(String.valueOf(e.getMessage()).replaceFirst(", or you may be able to rename[^)]*", ""));
        }
    }

    /** The number of the line with a secret in which an error at this line may have begun, or 0. */
    private static int secretAt(List<String> lines, int errorLine) {
        for (int number = Math.min(errorLine, lines.size()); number > 0; number--) {
            String line = lines.get(number - 1);
            if (SECRET.matcher(line).find()) {
                return number;
            }
            if (number < errorLine && !line.isBlank() && !line.strip().startsWith("#")) {
                break;
            }
        }
        return 0;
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
        if (BARE_CLUSTER.matcher(line).find()) {
            throw unreadable(source + ": the list of members is called " + Setting.CLUSTER_MEMBERS.key());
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
