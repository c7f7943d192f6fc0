package io.millrace.protocol.kafka.admin;

import io.millrace.protocol.kafka.api.Apis;
import java.util.EnumMap;
import java.util.Map;
import org.apache.kafka.common.config.ConfigResource;

/** Describes, alters and lists the configs of each type of resource that is registered. */
public final class ConfigApis {
    private final Map<ConfigResource.Type, ConfigResources> types = new EnumMap<>(ConfigResource.Type.class);

    private ConfigApis() {}

    public static ConfigApis addTo(Apis apis) {
        return new ConfigApis();
    }

    public void serve(ConfigResource.Type type, ConfigResources resources) {
        types.put(type, resources);
    }
}
