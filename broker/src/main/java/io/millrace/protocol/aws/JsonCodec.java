package io.millrace.protocol.aws;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.TSFBuilder;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.util.AsciiString;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** AWS's JSON protocols, and the one that has CBOR in JSON's place. */
final class JsonCodec implements Codec {
    static final AsciiString JSON_1_0 = AsciiString.cached("application/x-amz-json-1.0");
    static final AsciiString JSON_1_1 = AsciiString.cached("application/x-amz-json-1.1");
    static final AsciiString CBOR = AsciiString.cached("application/x-amz-cbor-1.1");

    private static final int MAX_DEPTH = 16;
    private static final int MAX_TOKENS = 20_000;
    private static final int MAX_NAME_LENGTH = 4_096;

    private final JsonFactory factory;
    private final Input.Format format;
    private final AsciiString contentType;

    private JsonCodec(TSFBuilder<?, ?> builder, Input.Format format, AsciiString contentType) {
        this.factory = builder.disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_DEPTH)
                        .maxTokenCount(MAX_TOKENS)
                        .maxNameLength(MAX_NAME_LENGTH)
                        .build())
                .build();
        this.format = format;
        this.contentType = contentType;
    }

    static JsonCodec json(AsciiString contentType) {
        return new JsonCodec(JsonFactory.builder(), Input.Format.JSON, contentType);
    }

    static JsonCodec cbor() {
        return new JsonCodec(CBORFactory.builder(), Input.Format.CBOR, CBOR);
    }

    Input read(byte[] body) {
        try (JsonParser in = factory.createParser(body)) {
            JsonToken first = in.nextToken();
            if (first == null) {
                return new Input(format);
            }
            if (readValue(in, first) instanceof Input input && in.nextToken() == null) {
                return input;
            }
            throw malformed("The body must be one " + format + " object.");
        } catch (StreamConstraintsException e) {
            throw malformed("The body may nest " + MAX_DEPTH + " deep, and have " + MAX_TOKENS + " tokens and names of "
                    + MAX_NAME_LENGTH + " characters.");
        } catch (IOException e) {
            throw malformed("The body is not well-formed " + format + ".");
        }
    }

    @Override
    public FullHttpResponse success(Service service, String action, String requestId, Result result, ByteBuf body) {
        write(result, body);
        return Responses.of(200, contentType, requestId, body);
    }

    @Override
    public FullHttpResponse failure(@Nullable Service service, String requestId, AwsException error, ByteBuf body) {
        String namespace = service == null ? "com.amazon.coral.service" : "com.amazonaws." + service.name();
        write(out -> out.text("__type", namespace + "#" + error.type()).text("message", error.text()), body);
        FullHttpResponse response = Responses.of(error.status(), contentType, requestId, body);
        if (contentType.equals(JSON_1_0)) {
            // SDKs show their users the code that they showed while they spoke Query.
            response.headers().add("x-amzn-query-error", error.code() + ";" + error.fault());
        }
        return response;
    }

    private void write(Result result, ByteBuf body) {
        try (JsonGenerator json = factory.createGenerator((OutputStream) new ByteBufOutputStream(body))) {
            json.writeStartObject();
            result.write(new JsonOutput(json));
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private @Nullable Object readValue(JsonParser in, JsonToken token) throws IOException {
        return switch (token) {
            case START_OBJECT -> readStructure(in);
            case START_ARRAY -> readList(in);
            case VALUE_NULL -> null;
            case VALUE_EMBEDDED_OBJECT -> in.getEmbeddedObject();
            default -> in.getText();
        };
    }

    private Input readStructure(JsonParser in) throws IOException {
        Input structure = new Input(format);
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            Object member = readValue(in, in.nextToken());
            if (member != null) {
                structure.members().put(name, member);
            }
        }
        return structure;
    }

    private List<Object> readList(JsonParser in) throws IOException {
        List<Object> items = new ArrayList<>();
        for (JsonToken token = in.nextToken(); token != JsonToken.END_ARRAY; token = in.nextToken()) {
            Object item = readValue(in, token);
            if (item != null) {
                items.add(item);
            }
        }
        return items;
    }

    private static AwsException malformed(String message) {
        return new AwsException(400, "MalformedInput", "SerializationException", message);
    }
}
