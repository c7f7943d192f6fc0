package io.millrace.protocol.kafka.admin;

import io.millrace.engine.view.HostView;
import io.millrace.protocol.kafka.admin.ConfigResources.Config;
import io.millrace.protocol.kafka.admin.ConfigResources.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType;

/**
 * What stands behind a topic's own configs, under their names.
 *
 * @param altered by clients, as configs of a broker
 * @param configured in the server's settings
 */
record Defaults(Map<String, String> altered, Map<String, String> configured) {
    static Defaults of(HostView host) {
        return new Defaults(host.streamDefaults(), host.streamRules().defaults());
    }

    static ConfigType typeOf(ValueRule rule) {
        return ConfigType.valueOf(rule.type().name());
    }

    /** All the configs of a topic that has these of its own. */
    List<Config> describe(Map<String, String> own) {
        List<Config> configs = new ArrayList<>();
        for (TopicSetting setting : TopicSetting.values()) {
            String text = own.get(setting.key());
            List<Value> values = levels(setting, ConfigSource.DYNAMIC_DEFAULT_BROKER_CONFIG);
            if (text != null) {
                values.add(0, new Value(setting.key(), text, ConfigSource.TOPIC_CONFIG));
            }
            if (text != null || setting != TopicSetting.INTERNAL_SEGMENT_BYTES) {
                configs.add(new Config(setting.key(), typeOf(setting.rule()), false, values));
            }
        }
        return configs;
    }

    /** The one in force first. */
    List<Value> levels(TopicSetting setting, ConfigSource sourceIfAltered) {
        String name = Objects.requireNonNullElse(setting.brokerKey(), setting.key());
        List<Value> values = new ArrayList<>(2);
        if (altered.containsKey(setting.key())) {
            values.add(new Value(name, altered.get(setting.key()), sourceIfAltered));
        }
        if (configured.containsKey(setting.key())) {
            values.add(new Value(name, configured.get(setting.key()), ConfigSource.STATIC_BROKER_CONFIG));
        }
        values.add(new Value(name, setting.defaultValue(), ConfigSource.DEFAULT_CONFIG));
        return values;
    }
}
