package io.millrace.server;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The flags through which settings are given. */
final class SettingFlags {
    private final Map<String, String> shortcuts = new LinkedHashMap<>();

    @Option(names = "--config", paramLabel = "FILE", description = "A file of settings, as lines of KEY = VALUE.")
    private @Nullable Path file;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "One setting; 'millrace config' lists them all.")
    private final Map<String, String> assigned = new LinkedHashMap<>();

    @Option(names = "--data", paramLabel = "DIR", description = "The data folder (default: data).")
    void data(String folder) {
        shortcuts.put(Setting.DATA.key(), folder);
    }

    @Option(
            names = "--definitions",
            paramLabel = "FILE",
            description = "Definitions to import before clients are served.")
    void definitions(String path) {
        shortcuts.put(Setting.DEFINITIONS.key(), path);
    }

    @Option(names = "--bind", paramLabel = "ADDRESS", description = "The address to listen on (default: loopback).")
    void bind(String address) {
        shortcuts.put(Setting.BIND.key(), address);
    }

    @Option(names = "--dev", description = "Allow guest/guest and anonymous Kafka and AWS clients on any address.")
    void dev(boolean dev) {
        shortcuts.put(Setting.DEV.key(), String.valueOf(dev));
    }

    @Option(names = "--port-offset", paramLabel = "N", description = "Add N to every port.")
    void portOffset(String offset) {
        shortcuts.put(Setting.PORT_OFFSET.key(), offset);
    }

    @Option(names = "--node-id", paramLabel = "ID", description = "Which member of the cluster this node is.")
    void nodeId(String id) {
        shortcuts.put(Setting.NODE_ID.key(), id);
    }

    @Option(names = "--cluster", paramLabel = "ID@HOST:PORT,...", description = "Every member, this node included.")
    void cluster(String members) {
        shortcuts.put(Setting.CLUSTER_MEMBERS.key(), members);
    }

    Settings settings() {
        Map<String, String> flags = new LinkedHashMap<>(assigned);
        flags.putAll(shortcuts);
        return new Settings(flags, System.getenv(), file);
    }

    /** Reads and checks the settings. A bad one is a mistake in the use of that command. */
    ServerOptions options(CommandLine command) {
        try {
            return ServerOptions.of(settings());
        } catch (BadSettingException e) {
            throw new ParameterException(command, e.getMessage());
        }
    }
}
