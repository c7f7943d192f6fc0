package io.millrace.protocol.kafka.admin;

import com.typesafe.config.Config;
import io.millrace.message.Value;
import io.millrace.protocol.kafka.api.ApiCall;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** A broker's log level, which is fixed at its start. */
final class LoggerConfigs implements ConfigResources {
    private static final String ROOT = "root";

    @Override
    public CompletableFuture<List<Config>> describe(ApiCall call, String broker) {
        BrokerConfigs.requireThisBroker(call, broker);
        Logger root = LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        String level = Arrays.stream(Level.values())
                .filter(root::isEnabledForLevel)
                .min(Comparator.comparingInt(Level::toInt))
                .map(Level::name)
                .orElse("OFF");
        Value value = new Value(ROOT, level, ConfigSource.DYNAMIC_BROKER_LOGGER_CONFIG);
        return CompletableFuture.completedFuture(List.of(new Config(ROOT, ConfigType.STRING, true, List.of(value))));
    }

    @Override
    public CompletableFuture<?> alter(ApiCall call, String broker, Change change) {
        throw Errors.INVALID_REQUEST.exception("log levels cannot be altered while the server runs");
    }

    @Override
    public CompletableFuture<List<String>> list(ApiCall call) {
        return BrokerConfigs.brokerIds(call);
    }
}
