package io.millrace.protocol.kafka.admin;

import com.typesafe.config.Config;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.stream.ConfigureDefaults;
import io.millrace.message.Value;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.KafkaSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType;

/**
 * The server's settings, of which clients may alter the defaults of topics. A topic behaves the same on every node, so the
 * cluster has one set of altered configs, whichever broker is named.
 */
final class BrokerConfigs implements ConfigResources {
    private static final String WHOLE_CLUSTER = "";

    /** Kafka's tuning, which tools alter as a matter of course. It is only kept. */
    private static final List<String> WITHOUT_EFFECT = List.of(
            "background.threads",
            "follower.replication.throttled.rate",
            "leader.replication.throttled.rate",
            "log.cleaner.threads",
            "num.io.threads",
            "num.network.threads",
            "num.recovery.threads.per.data.dir",
            "num.replica.fetchers",
            "replica.alter.log.dirs.io.max.bytes.per.second",
            "sasl.kerberos.min.time.before.relogin");

    static void requireThisBroker(ApiCall call, String broker) {
        if (!broker.equals(String.valueOf(call.peer().node().id()))) {
            throw Errors.INVALID_REQUEST.exception(
                    "this is broker " + call.peer().node().id() + ", not '" + broker + "'");
        }
    }

    static CompletableFuture<List<String>> brokerIds(ApiCall call) {
        return call.caller()
                .query(host -> call.brokers(host).inSync().stream()
                        .map(String::valueOf)
                        .toList());
    }

    @Override
    public CompletableFuture<List<Config>> describe(ApiCall call, String broker) {
        if (broker.equals(WHOLE_CLUSTER)) {
            ConfigSource source = ConfigSource.DYNAMIC_DEFAULT_BROKER_CONFIG;
            return call.caller()
                    .queryCurrent(Defaults::of)
                    .thenApply(defaults -> alterable(defaults, source).stream()
                            .filter(config -> config.inForce().source() == source)
                            .toList());
        }
        requireThisBroker(call, broker);
        return call.caller().queryCurrent(Defaults::of).thenApply(defaults -> {
            SortedMap<String, Config> configs = new TreeMap<>();
            call.settings().shown().forEach((name, shown) -> configs.put(name, fixed(name, shown)));
            alterable(defaults, ConfigSource.DYNAMIC_BROKER_CONFIG)
                    .forEach(config -> configs.put(config.name(), config));
            return List.copyOf(configs.values());
        });
    }

    @Override
    public CompletableFuture<?> alter(ApiCall call, String broker, Change change) {
        call.require(Tag.POLICYMAKER);
        if (!broker.equals(WHOLE_CLUSTER)) {
            requireThisBroker(call, broker);
        }
        SortedMap<String, String> set = new TreeMap<>();
        change.set()
                .forEach((name, text) -> set.put(
                        storedName(name),
                        TopicConfigs.checked(
                                name,
                                TopicSetting.withBrokerKey(name)
                                        .map(TopicSetting::rule)
                                        .orElse(ValueRule.longFrom(0)),
                                text)));
        List<String> removed =
                change.removed().stream().map(BrokerConfigs::storedName).toList();
        return call.caller().call(new ConfigureDefaults(change.removeAll(), removed, set, change.dryRun()));
    }

    @Override
    public CompletableFuture<List<String>> list(ApiCall call) {
        return brokerIds(call);
    }

    /** The cluster as a whole describes only what was altered, but an edit starts from the value in force. */
    @Override
    public CompletableFuture<List<Config>> beforeEdit(ApiCall call, String broker) {
        return describe(
                call,
                broker.equals(WHOLE_CLUSTER) ? String.valueOf(call.peer().node().id()) : broker);
    }

    private static String storedName(String name) {
        if (WITHOUT_EFFECT.contains(name)) {
            return name;
        }
        return TopicSetting.withBrokerKey(name)
                .map(TopicSetting::key)
                .orElseThrow(() -> Errors.INVALID_REQUEST.exception(
                        name + " cannot be altered while the server runs; only the defaults of topics can"));
    }

    private static List<Config> alterable(Defaults defaults, ConfigSource source) {
        List<Config> configs = new ArrayList<>();
        for (TopicSetting setting : TopicSetting.values()) {
            String name = setting.brokerKey();
            if (name != null) {
                configs.add(new Config(name, Defaults.typeOf(setting.rule()), false, defaults.levels(setting, source)));
            }
        }
        for (String name : WITHOUT_EFFECT) {
            String text = defaults.altered().get(name);
            if (text != null) {
                configs.add(new Config(name, ConfigType.LONG, false, List.of(new Value(name, text, source))));
            }
        }
        return configs;
    }

    private static Config fixed(String name, KafkaSettings.Shown shown) {
        String text = shown.value();
        ConfigSource source = shown.isDefault() ? ConfigSource.DEFAULT_CONFIG : ConfigSource.STATIC_BROKER_CONFIG;
        return new Config(
                name, typeOf(name, text), true, List.of(new Value(name, text.isEmpty() ? null : text, source)));
    }

    private static ConfigType typeOf(String name, String text) {
        if (ValueRule.flag().canonical(text).isPresent()) {
            return ConfigType.BOOLEAN;
        } else if (!name.endsWith(".ms")
                && ValueRule.intFrom(Integer.MIN_VALUE).canonical(text).isPresent()) {
            return ConfigType.INT;
        }
        return ValueRule.longFrom(Long.MIN_VALUE).canonical(text).isPresent() ? ConfigType.LONG : ConfigType.STRING;
    }
}
