package io.millrace.protocol.aws.sns;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** The parameters and attributes whose values are JSON. */
final class Documents {
    static final int MAX_DEPTH = 16;

    private static final ObjectMapper STRICT = new ObjectMapper(JsonFactory.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final ObjectMapper LENIENT = new ObjectMapper(JsonFactory.builder()
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private Documents() {}

    static ObjectNode create() {
        return STRICT.createObjectNode();
    }

    static ObjectNode read(String name, String text, int maxBytes) {
        if (text.getBytes(UTF_8).length > maxBytes) {
            throw SnsErrors.invalid(name + ": must be at most " + maxBytes + " bytes long in UTF-8 encoding");
        }
        try {
            if (STRICT.readTree(text) instanceof ObjectNode document) {
                return document;
            }
            throw SnsErrors.invalid(name + ": must be a JSON object");
        } catch (JsonProcessingException e) {
            throw SnsErrors.invalid(name + ": failed to parse JSON. " + e.getOriginalMessage());
        }
    }

    /** For what need not be JSON at all. It then gives a missing node. */
    static JsonNode tryRead(String text) {
        try {
            return LENIENT.readTree(text);
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }
}
