package io.millrace.protocol.kafka.admin;

import io.millrace.protocol.kafka.admin.ConfigResources.Config;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Apis;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsSynonym;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.message.ListConfigResourcesRequestData;
import org.apache.kafka.common.message.ListConfigResourcesResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Describes, alters and lists the configs of each type of resource that is registered. */
public final class ConfigApis {
    private record Named(byte type, String name) {}

    private final Map<ConfigResource.Type, ConfigResources> types = new EnumMap<>(ConfigResource.Type.class);

    private ConfigApis() {}

    public static ConfigApis addTo(Apis apis) {
        ConfigApis configs = new ConfigApis();
        configs.serve(ConfigResource.Type.TOPIC, new TopicConfigs());
        configs.serve(ConfigResource.Type.BROKER, new BrokerConfigs());
        configs.serve(ConfigResource.Type.BROKER_LOGGER, new LoggerConfigs());
        apis.serve(ApiKeys.DESCRIBE_CONFIGS, DescribeConfigsRequestData.class, configs::describe);
        apis.serve(ApiKeys.ALTER_CONFIGS, AlterConfigsRequestData.class, configs::replace);
        apis.serve(ApiKeys.INCREMENTAL_ALTER_CONFIGS, IncrementalAlterConfigsRequestData.class, configs::edit);
        apis.serve(ApiKeys.LIST_CONFIG_RESOURCES, ListConfigResourcesRequestData.class, configs::list);
        return configs;
    }

    public void serve(ConfigResource.Type type, ConfigResources resources) {
        types.put(type, resources);
    }

    private CompletableFuture<DescribeConfigsResponseData> describe(ApiCall call, DescribeConfigsRequestData request) {
        DescribeConfigsResponseData response = new DescribeConfigsResponseData();
        // Thousands of topics have mostly the same configs, which then take memory once.
        Map<Config, DescribeConfigsResourceResult> described = new HashMap<>();
        Set<Named> seen = new HashSet<>();
        Parts parts = new Parts();
        for (DescribeConfigsResource resource : request.resources()) {
            if (seen.add(new Named(resource.resourceType(), resource.resourceName()))) {
                DescribeConfigsResult result = new DescribeConfigsResult()
                        .setResourceType(resource.resourceType())
                        .setResourceName(resource.resourceName())
                        .setErrorMessage(null);
                List<String> keys = Objects.requireNonNullElse(resource.configurationKeys(), List.of());
                response.results().add(result);
                parts.start(
                        () -> resources(resource.resourceType())
                                .describe(call, resource.resourceName())
                                .thenAccept(configs -> result.setConfigs(configs.stream()
                                        .filter(config -> keys.isEmpty() || keys.contains(config.name()))
                                        .map(config -> described.computeIfAbsent(
                                                config, first -> describe(first, request.includeSynonyms())))
                                        .toList())),
                        error -> result.setErrorCode(error.error().code()).setErrorMessage(error.message()));
            }
        }
        return parts.then(response);
    }

    private static DescribeConfigsResourceResult describe(Config config, boolean withSynonyms) {
        return new DescribeConfigsResourceResult()
                .setName(config.name())
                .setValue(config.inForce().text())
                .setConfigSource(config.inForce().source().id())
                .setReadOnly(config.readOnly())
                .setConfigType(config.type().id())
                .setDocumentation(null)
                .setSynonyms(config.values().stream()
                        .filter(value -> withSynonyms)
                        .map(value -> new DescribeConfigsSynonym()
                                .setName(value.name())
                                .setValue(value.text())
                                .setSource(value.source().id()))
                        .toList());
    }

    private CompletableFuture<AlterConfigsResponseData> replace(ApiCall call, AlterConfigsRequestData request) {
        AlterConfigsResponseData response = new AlterConfigsResponseData();
        Parts parts = new Parts();
        for (var part : Parts.of(request.resources(), each -> new Named(each.resourceType(), each.resourceName()))) {
            Named named = part.key();
            var result = new AlterConfigsResponseData.AlterConfigsResourceResponse()
                    .setResourceType(named.type())
                    .setResourceName(named.name())
                    .setErrorMessage(null);
            response.responses().add(result);
            parts.start(
                    () -> resources(named.type())
                            .alter(
                                    call,
                                    named.name(),
                                    ConfigChanges.replacing(part.only().configs(), request.validateOnly())),
                    error -> result.setErrorCode(error.error().code()).setErrorMessage(error.message()));
        }
        return parts.then(response);
    }

    private CompletableFuture<IncrementalAlterConfigsResponseData> edit(
            ApiCall call, IncrementalAlterConfigsRequestData request) {
        IncrementalAlterConfigsResponseData response = new IncrementalAlterConfigsResponseData();
        Parts parts = new Parts();
        for (var part : Parts.of(request.resources(), each -> new Named(each.resourceType(), each.resourceName()))) {
            Named named = part.key();
            var result = new IncrementalAlterConfigsResponseData.AlterConfigsResourceResponse()
                    .setResourceType(named.type())
                    .setResourceName(named.name())
                    .setErrorMessage(null);
            response.responses().add(result);
            parts.start(
                    () -> edit(call, named, part.only().configs(), request.validateOnly()),
                    error -> result.setErrorCode(error.error().code()).setErrorMessage(error.message()));
        }
        return parts.then(response);
    }

    private CompletableFuture<?> edit(
            ApiCall call,
            Named named,
            Collection<IncrementalAlterConfigsRequestData.AlterableConfig> edits,
            boolean dryRun) {
        ConfigResources resources = resources(named.type());
        return resources
                .beforeEdit(call, named.name())
                .thenCompose(
                        current -> resources.alter(call, named.name(), ConfigChanges.editing(current, edits, dryRun)));
    }

    private CompletableFuture<ListConfigResourcesResponseData> list(
            ApiCall call, ListConfigResourcesRequestData request) {
        ListConfigResourcesResponseData response = new ListConfigResourcesResponseData();
        Set<ConfigResource.Type> wanted =
                request.resourceTypes().stream().map(ConfigResource.Type::forId).collect(Collectors.toSet());
        if (wanted.contains(ConfigResource.Type.UNKNOWN)) {
            throw Errors.UNSUPPORTED_VERSION.exception();
        }
        List<CompletableFuture<Void>> lists = new ArrayList<>();
        types.forEach((type, resources) -> {
            // Version 0 asks only for client metrics, of which there are none.
            if (call.version() > 0 && (wanted.isEmpty() || wanted.contains(type))) {
                lists.add(resources
                        .list(call)
                        .thenAccept(names -> names.forEach(name -> response.configResources()
                                .add(new ListConfigResourcesResponseData.ConfigResource()
                                        .setResourceType(type.id())
                                        .setResourceName(name)))));
            }
        });
        return ApiCall.all(lists).thenApply(done -> response);
    }

    private ConfigResources resources(byte type) {
        ConfigResources resources = types.get(ConfigResource.Type.forId(type));
        if (resources == null) {
            throw Errors.INVALID_REQUEST.exception(
                    "configs of the resource type " + ConfigResource.Type.forId(type) + " are not supported");
        }
        return resources;
    }
}
