package io.millrace.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The arguments of a queue, an exchange or a binding. */
final class ArgumentFlags {
    @Option(
            names = {"-a", "--argument"},
            paramLabel = "KEY=VALUE",
            description = "May be repeated. A value is JSON, or else text.")
    private Map<String, String> arguments = new LinkedHashMap<>();

    ObjectNode toJson() {
        return Managing.typed(arguments);
    }
}
