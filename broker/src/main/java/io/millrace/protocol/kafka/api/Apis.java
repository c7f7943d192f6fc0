package io.millrace.protocol.kafka.api;

import java.util.EnumMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.FinalizedFeatureKey;
import org.apache.kafka.common.message.ApiVersionsResponseData.SupportedFeatureKey;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The requests that are served. Each is served in all the versions that the library has, and nothing else is advertised. */
public final class Apis {
    /**
     * Runs on the socket's event loop. A {@code ByteBuffer} in the request is valid only until it returns. A failure, thrown or
     * in the future, becomes the error response of the whole request.
     */
    public interface Handler<Q extends ApiMessage> {
        CompletableFuture<? extends ApiMessage> handle(ApiCall call, Q request);
    }

    private final Map<ApiKeys, Handler<ApiMessage>> handlers = new EnumMap<>(ApiKeys.class);
    private final SortedMap<String, Short> features = new TreeMap<>();

    public <Q extends ApiMessage> void serve(ApiKeys key, Class<Q> type, Handler<Q> handler) {
        handlers.put(key, (call, request) -> handler.handle(call, type.cast(request)));
    }

    /** Clients choose some of their protocols by these. */
    public void finalizeFeature(String name, int level) {
        features.put(name, (short) level);
    }

    public @Nullable Handler<ApiMessage> handler(ApiKeys key, short version) {
        // The library's own test lets every version of ApiVersions pass.
        return version >= key.oldestVersion() && version <= key.latestVersion(false) ? handlers.get(key) : null;
    }

    /** A newer client learns from this, in the oldest form, which version of ApiVersions to try. */
    public static ApiVersionsResponseData versionsToTry() {
        ApiVersionsResponseData versions =
                new ApiVersionsResponseData().setErrorCode(Errors.UNSUPPORTED_VERSION.code());
        versions.apiKeys().add(ApiKeys.API_VERSIONS.toApiVersion(false).orElseThrow());
        return versions;
    }

    public ApiVersionsResponseData describe() {
        ApiVersionsResponseData response = new ApiVersionsResponseData().setFinalizedFeaturesEpoch(0);
        for (ApiKeys key : handlers.keySet()) {
            key.toApiVersionForApiResponse(false, ApiMessageType.ListenerType.BROKER)
                    .ifPresent(response.apiKeys()::add);
        }
        features.forEach((name, level) -> {
            response.supportedFeatures()
                    .add(new SupportedFeatureKey()
                            .setName(name)
                            .setMinVersion(level)
                            .setMaxVersion(level));
            response.finalizedFeatures()
                    .add(new FinalizedFeatureKey()
                            .setName(name)
                            .setMinVersionLevel(level)
                            .setMaxVersionLevel(level));
        });
        return response;
    }
}
