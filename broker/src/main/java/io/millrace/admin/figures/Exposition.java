package io.millrace.admin.figures;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prometheus's text format. Samples may come in any order, and leave by family. */
final class Exposition {
    static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final Map<String, StringBuilder> families = new LinkedHashMap<>();

    /** The samples that share some labels. */
    final class Series {
        private final String labels;

        private Series(String labels) {
            this.labels = labels;
        }

        Series with(String label, Object value) {
            String escaped =
                    value.toString().replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
            return new Series(labels + (labels.isEmpty() ? "" : ",") + label + "=\"" + escaped + '"');
        }

        Series counter(String name, String help, Number value) {
            return add(name, "counter", help, value);
        }

        /** A value that is not known gives no sample. */
        Series gauge(String name, String help, @Nullable Number value) {
            return value == null ? this : add(name, "gauge", help, value);
        }

        Series flag(String name, String help, boolean value) {
            return gauge(name, help, value ? 1 : 0);
        }

        private Series add(String name, String type, String help, Number value) {
            families.computeIfAbsent(
                            name,
                            absent -> new StringBuilder(
                                    "# HELP " + name + " " + help + "\n# TYPE " + name + " " + type + "\n"))
                    .append(name)
                    .append(labels.isEmpty() ? "" : "{" + labels + "}")
                    .append(' ')
                    .append(value)
                    .append('\n');
            return this;
        }
    }

    Series series() {
        return new Series("");
    }

    String text() {
        return String.join("", families.values());
    }
}
