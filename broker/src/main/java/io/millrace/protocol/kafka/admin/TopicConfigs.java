package io.millrace.protocol.kafka.admin;

import com.typesafe.config.Config;
import io.millrace.engine.command.stream.ConfigureStream;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.StreamView;
import io.millrace.protocol.kafka.api.ApiCall;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** A topic's configs are its stream's settings, which are checked here and stored in one spelling. */
final class TopicConfigs implements ConfigResources {
    private record State(Map<String, String> own, Defaults defaults) {}

    static SortedMap<String, String> checked(Map<String, String> configs) {
        SortedMap<String, String> settings = new TreeMap<>();
        configs.forEach(
                (name, text) -> settings.put(name, checked(name, require(name).rule(), text)));
        requireConsistent(settings);
        return settings;
    }

    static String checked(String name, ValueRule rule, @Nullable String text) {
        return rule.canonical(text)
                .orElseThrow(() ->
                        Errors.INVALID_CONFIG.exception(name + " must be " + rule.expected() + ", not '" + text + "'"));
    }

    @Override
    public CompletableFuture<List<Config>> describe(ApiCall call, String topic) {
        Topic.validate(topic);
        return read(call, topic).thenApply(state -> state.defaults().describe(state.own()));
    }

    @Override
    public CompletableFuture<?> alter(ApiCall call, String topic, Change change) {
        SortedMap<String, String> set = checked(change.set());
        return read(call, topic).thenCompose(state -> {
            Map<String, String> result = new HashMap<>(change.removeAll() ? Map.of() : state.own());
            change.removed().forEach(result::remove);
            result.putAll(set);
            requireConsistent(result);
            return call.caller()
                    .call(new ConfigureStream(
                            StreamRef.named(topic), change.removeAll(), change.removed(), set, change.dryRun()));
        });
    }

    @Override
    public CompletableFuture<List<String>> list(ApiCall call) {
        return call.caller()
                .queryCurrent(host -> host.streams().stream()
                        .map(StreamView::name)
                        .filter(Topic::isValid)
                        .toList());
    }

    private static CompletableFuture<State> read(ApiCall call, String topic) {
        return call.caller()
                .queryCurrent(host -> Optional.ofNullable(host.stream(StreamRef.named(topic)))
                        .map(stream -> new State(stream.settings(), Defaults.of(host))))
                .thenApply(state -> state.orElseThrow(() ->
                        call.missing(topic).exception("there is no topic '" + topic + "' that this client may see")));
    }

    private static TopicSetting require(String name) {
        return TopicSetting.withKey(name)
                .orElseThrow(() -> Errors.INVALID_CONFIG.exception("Unknown topic config name: " + name));
    }

    private static void requireConsistent(Map<String, String> settings) {
        String min = settings.get(TopicSetting.MIN_COMPACTION_LAG_MS.key());
        String max = settings.get(TopicSetting.MAX_COMPACTION_LAG_MS.key());
        if (min != null && max != null && Long.parseLong(min) > Long.parseLong(max)) {
            throw Errors.INVALID_CONFIG.exception("min.compaction.lag.ms must not be more than max.compaction.lag.ms");
        }
    }
}
