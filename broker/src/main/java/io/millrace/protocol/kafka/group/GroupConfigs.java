package io.millrace.protocol.kafka.group;

import com.typesafe.config.Config;
import io.millrace.engine.command.group.ConfigureGroup;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.message.Value;
import io.millrace.node.access.Rights;
import io.millrace.protocol.kafka.admin.ConfigResources;
import io.millrace.protocol.kafka.api.ApiCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType;
import org.apache.kafka.coordinator.group.GroupConfig;
import org.jspecify.annotations.Nullable;

/** The configs of groups. Their names, types and defaults are Kafka's own; the engine checks the operator's bounds. */
final class GroupConfigs implements ConfigResources {
    @Override
    public CompletableFuture<List<Config>> describe(ApiCall call, String resource) {
        String name = checked(resource);
        call.rights().requireAny(Rights.GROUP, name);
        return call.caller()
                .queryCurrent(host ->
                        Map.entry(host.groups().settings(name), host.groups().rules()))
                .thenApply(found -> GroupConfig.CONFIG_DEF.configKeys().values().stream()
                        .filter(key -> !key.internalConfig || found.getKey().containsKey(key.name))
                        .map(key -> describe(key, found.getKey().get(key.name), found.getValue()))
                        .toList());
    }

    @Override
    public CompletableFuture<?> alter(ApiCall call, String resource, Change change) {
        change.set().forEach(GroupConfigs::check);
        return call.caller()
                .call(new ConfigureGroup(
                        checked(resource), change.removeAll(), change.removed(), change.set(), change.dryRun()));
    }

    @Override
    public CompletableFuture<List<String>> list(ApiCall call) {
        return call.caller().queryCurrent(host -> List.copyOf(host.groups().configured()));
    }

    private static Config describe(ConfigDef.ConfigKey key, @Nullable String own, GroupRules rules) {
        List<Value> values = new ArrayList<>();
        if (own != null) {
            values.add(new Value(key.name, own, ConfigSource.GROUP_CONFIG));
        }
        String kafkaDefault = ConfigDef.convertToString(key.hasDefault() ? key.defaultValue : null, key.type);
        GroupRules.Tunable tunable = rules.tunables().get(key.name);
        String standard = tunable == null ? kafkaDefault : String.valueOf(tunable.standard());
        values.add(new Value(
                tunable == null ? key.name : "group." + key.name,
                standard,
                Objects.equals(standard, kafkaDefault)
                        ? ConfigSource.DEFAULT_CONFIG
                        : ConfigSource.STATIC_BROKER_CONFIG));
        return new Config(key.name, ConfigType.valueOf(key.type.name()), false, values);
    }

    private static void check(String name, String text) {
        ConfigDef.ConfigKey key = GroupConfig.CONFIG_DEF.configKeys().get(name);
        if (key == null) {
            throw new InvalidConfigurationException("Unknown group config name: " + name);
        }
        if (name.equals(GroupConfig.ERRORS_DEADLETTERQUEUE_TOPIC_NAME_CONFIG) && !text.isBlank()) {
            throw new InvalidConfigurationException(
                    name + " is not supported; a share group drops what it gives up on");
        }
        try {
            Object value = ConfigDef.parseType(name, text, key.type);
            if (key.validator != null) {
                key.validator.ensureValid(name, value);
            }
        } catch (ConfigException e) {
            throw new InvalidConfigurationException(e.getMessage());
        }
    }

    private static String checked(String group) {
        if (group.isEmpty()) {
            throw new InvalidRequestException("a group's configs need the group's id");
        }
        return Coordination.groupId(group);
    }
}
