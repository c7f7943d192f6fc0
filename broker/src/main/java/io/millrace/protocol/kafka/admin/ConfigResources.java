package io.millrace.protocol.kafka.admin;

import io.millrace.protocol.kafka.api.ApiCall;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType;
import org.jspecify.annotations.Nullable;

/**
 * The things of one type that have configs, such as topics. A refusal or one of Kafka's exceptions, thrown or in the future,
 * becomes the error of the one resource.
 */
public interface ConfigResources {
    /** A config's value at one level. */
    record Value(String name, @Nullable String text, ConfigSource source) {}

    /** One config, with at least one value: that in force, and then those that it overrides. */
    record Config(String name, ConfigType type, boolean readOnly, List<Value> values) {
        Value inForce() {
            return values.get(0);
        }
    }

    /** Removes some of a resource's own configs, or all of them, and then sets others. Names and values are not yet checked. */
    record Change(boolean removeAll, List<String> removed, SortedMap<String, String> set, boolean dryRun) {}

    /** All of its configs, with those that have their defaults. */
    CompletableFuture<List<Config>> describe(ApiCall call, String resource);

    /** What an edit of a list starts from. */
    default CompletableFuture<List<Config>> beforeEdit(ApiCall call, String resource) {
        return describe(call, resource);
    }

    CompletableFuture<?> alter(ApiCall call, String resource, Change change);

    /** The names of the resources. */
    CompletableFuture<List<String>> list(ApiCall call);
}
