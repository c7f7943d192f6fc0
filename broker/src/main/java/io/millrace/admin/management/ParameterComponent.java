package io.millrace.admin.management;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.admin.Request;
import org.jspecify.annotations.Nullable;

/** A part of the broker that is set up through runtime parameters, as shovels are. */
public interface ParameterComponent {
    String name();

    /**
     * Throws an {@link io.millrace.admin.HttpRefusal} for a value that it could not obey, or that its sender may not set.
     *
     * @param by null for the definitions that a server starts with
     */
    void check(@Nullable Request by, String virtualHost, String name, JsonNode value);
}
