package io.millrace.protocol.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.AsciiString;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** AWS's Query protocol: a form in, and XML out. */
final class QueryCodec implements Codec {
    private static final AsciiString CONTENT_TYPE = AsciiString.cached("text/xml");
    private static final int MAX_PARAMETERS = 5_000;
    private static final int MAX_DEPTH = 16;

    /** Reads the parameters in the URL and those in the body. */
    Input read(String urlForm, byte[] body) {
        Input input = new Input(Input.Format.QUERY);
        readForm(urlForm, input);
        readForm(new String(body, UTF_8), input);
        return input;
    }

    @Override
    public FullHttpResponse success(Service service, String action, String requestId, Result result, ByteBuf body) {
        XmlOutput out = new XmlOutput(body);
        out.document(action + "Response", service.namespace(), () -> {
            if (!result.equals(Result.NONE)) {
                out.element(action + "Result", () -> result.write(out));
            }
            out.element("ResponseMetadata", () -> out.text("RequestId", requestId));
        });
        return Responses.of(200, CONTENT_TYPE, requestId, body);
    }

    @Override
    public FullHttpResponse failure(@Nullable Service service, String requestId, AwsException error, ByteBuf body) {
        XmlOutput out = new XmlOutput(body);
        out.document("ErrorResponse", service == null ? null : service.namespace(), () -> {
            out.element(
                    "Error",
                    () -> out.text("Type", error.fault())
                            .text("Code", error.code())
                            .text("Message", error.queryText()));
            out.text("RequestId", requestId);
        });
        return Responses.of(error.status(), CONTENT_TYPE, requestId, body);
    }

    private static void readForm(String form, Input into) {
        Map<String, List<String>> parameters;
        try {
            parameters = new QueryStringDecoder(form, UTF_8, false, MAX_PARAMETERS + 1, true).parameters();
        } catch (IllegalArgumentException e) {
            throw malformed("A percent sign must be followed by two hexadecimal digits.");
        }
        if (parameters.values().stream().mapToInt(List::size).sum() > MAX_PARAMETERS) {
            throw malformed("A request may have " + MAX_PARAMETERS + " parameters.");
        }
        parameters.forEach((name, values) -> put(into, name, values.get(0)));
    }

    private static void put(Input root, String name, String value) {
        String[] steps = name.split("\\.", MAX_DEPTH + 1);
        if (steps.length > MAX_DEPTH) {
            throw malformed("A parameter's name may have " + MAX_DEPTH + " parts.");
        }
        Input holder = root;
        for (int i = 0; i < steps.length - 1; i++) {
            if (!(holder.members().computeIfAbsent(steps[i], absent -> new Input(Input.Format.QUERY))
                    instanceof Input inner)) {
                throw malformed("The parameter " + steps[i] + " has both a value and members.");
            }
            holder = inner;
        }
        holder.members().putIfAbsent(steps[steps.length - 1], value);
    }

    private static AwsException malformed(String message) {
        return new AwsException(400, "MalformedQueryString", message);
    }
}
