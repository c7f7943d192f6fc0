package io.millrace.admin.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Json;
import io.millrace.admin.Response;
import io.millrace.message.Fields;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The small pieces that many answers share. */
final class Shapes {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private Shapes() {}

    static ObjectNode object() {
        return NODES.objectNode();
    }

    static JsonNode text(String text) {
        return TextNode.valueOf(text);
    }

    static ArrayNode array(Stream<? extends JsonNode> items) {
        return NODES.arrayNode().addAll(items.toList());
    }

    static ObjectNode texts(Map<String, String> entries) {
        ObjectNode json = object();
        entries.forEach(json::put);
        return json;
    }

    static ObjectNode fields(Fields fields) {
        return (ObjectNode) Json.tree(fields, Shapes::octets);
    }

    /** Null unless the bytes are UTF-8. */
    static @Nullable String decode(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return null;
        }
    }

    static String nodeName(int id) {
        return "millrace@" + id;
    }

    static Response ok(JsonNode json) {
        return Response.ok(json.toString());
    }

    static Response created() {
        return new Response(HttpResponseStatus.CREATED, Map.of(), new byte[0]);
    }

    /** The answer to a PUT. */
    static Response put(boolean existed) {
        return existed ? Response.noContent() : created();
    }

    /** The answer to a DELETE. */
    static Response deleted(boolean existed, String what) {
        if (!existed) {
            throw Errand.notFound(what);
        }
        return Response.noContent();
    }

    static HttpRefusal badRequest(String reason) {
        return new HttpRefusal(HttpResponseStatus.BAD_REQUEST, reason);
    }

    private static JsonNode octets(byte[] bytes) {
        String text = decode(bytes);
        return text(
                text != null
                        ? text
                        : "Not UTF-8, base64 is: " + Base64.getEncoder().encodeToString(bytes));
    }
}
