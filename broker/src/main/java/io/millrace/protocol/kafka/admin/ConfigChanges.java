package io.millrace.protocol.kafka.admin;

import io.millrace.protocol.kafka.admin.ConfigResources.Change;
import io.millrace.protocol.kafka.admin.ConfigResources.Config;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType;
import org.jspecify.annotations.Nullable;

/** Brings Kafka's two ways of altering configs to one form. */
final class ConfigChanges {
    private ConfigChanges() {}

    static Change replacing(Collection<AlterConfigsRequestData.AlterableConfig> configs, boolean dryRun) {
        SortedMap<String, String> set = new TreeMap<>();
        for (AlterConfigsRequestData.AlterableConfig config : configs) {
            if (set.put(config.name(), requireValue(config.name(), config.value())) != null) {
                throw repeated(config.name());
            }
        }
        return new Change(true, List.of(), set, dryRun);
    }

    static Change editing(
            List<Config> current,
            Collection<IncrementalAlterConfigsRequestData.AlterableConfig> edits,
            boolean dryRun) {
        Set<String> names = new HashSet<>();
        List<String> removed = new ArrayList<>();
        SortedMap<String, String> set = new TreeMap<>();
        for (IncrementalAlterConfigsRequestData.AlterableConfig edit : edits) {
            String name = edit.name();
            OpType operation = OpType.forId(edit.configOperation());
            if (!names.add(name)) {
                throw repeated(name);
            } else if (operation == null) {
                throw Errors.INVALID_REQUEST.exception("there is no operation " + edit.configOperation());
            } else if (operation == OpType.DELETE) {
                removed.add(name);
            } else if (operation == OpType.SET) {
                set.put(name, requireValue(name, edit.value()));
            } else {
                Config list = requireList(current, name, operation);
                String edited = editList(list, operation, requireValue(name, edit.value()));
                if (operation == OpType.SUBTRACT && restoresDefault(list, edited)) {
                    removed.add(name);
                } else {
                    set.put(name, edited);
                }
            }
        }
        return new Change(false, removed, set, dryRun);
    }

    private static Config requireList(List<Config> current, String name, OpType operation) {
        return current.stream()
                .filter(config -> config.name().equals(name) && config.type() == ConfigType.LIST)
                .findFirst()
                .orElseThrow(() ->
                        Errors.INVALID_CONFIG.exception("cannot " + operation + " " + name + ", which is not a list"));
    }

    private static String editList(Config list, OpType operation, String operand) {
        Set<String> items = new LinkedHashSet<>(
                ValueRule.items(Objects.requireNonNullElse(list.inForce().text(), "")));
        ValueRule.items(operand).forEach(operation == OpType.APPEND ? items::add : items::remove);
        return String.join(",", items);
    }

    /** An append to a broker's list that is undone leaves nothing stored to hide later changes to the server's settings. */
    private static boolean restoresDefault(Config list, String edited) {
        return list.inForce().source() == ConfigSource.DYNAMIC_BROKER_CONFIG
                && list.values().size() > 1
                && edited.equals(list.values().get(1).text());
    }

    private static String requireValue(String name, @Nullable String value) {
        if (value == null) {
            throw Errors.INVALID_REQUEST.exception("Null value not supported for: " + name);
        }
        return value;
    }

    private static ApiException repeated(String name) {
        return Errors.INVALID_REQUEST.exception("the request names " + name + " more than once");
    }
}
