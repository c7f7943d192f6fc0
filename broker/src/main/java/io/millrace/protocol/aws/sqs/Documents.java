package io.millrace.protocol.aws.sqs;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** The attributes whose values are JSON. */
final class Documents {
    private static final int MAX_LENGTH = 20_480;
    private static final int MAX_DEPTH = 16;
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private Documents() {}

    static ObjectNode create() {
        return JSON.createObjectNode();
    }

    static ObjectNode read(QueueAttribute attribute, String text) {
        if (text.length() > MAX_LENGTH) {
            throw attribute.invalid("It may have " + MAX_LENGTH + " characters.");
        }
        try {
            if (JSON.readTree(text) instanceof ObjectNode document) {
                return document;
            }
            throw attribute.invalid("Must be a JSON object.");
        } catch (JsonProcessingException e) {
            throw attribute.invalid("Must be well-formed JSON, nested " + MAX_DEPTH + " deep at most.");
        }
    }
}
