package io.millrace.protocol.amqp10;

import static java.util.Objects.requireNonNullElse;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;
import io.millrace.codec.PathSegment;
import io.millrace.engine.command.SetBinding;
import io.millrace.message.Fields;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Bindings as the management node writes them. A binding's location holds all of it, its arguments too. */
final class Bindings {
    private Bindings() {}

    static SetBinding toAdd(ServiceRequest request, Fields arguments) {
        String queue = request.optional("destination_queue", String.class);
        return new SetBinding(
                true,
                Nodes.checked(request.required("source", String.class)),
                Nodes.checked(queue != null ? queue : request.required("destination_exchange", String.class)),
                queue == null,
                Nodes.checked(requireNonNullElse(request.optional("binding_key", String.class), "")),
                arguments);
    }

    /** The removal of the binding that a query, or the last segment of a location, names. */
    static SetBinding parse(String text, String separator) {
        Map<String, String> parts = new HashMap<>();
        for (String part : text.split(separator, -1)) {
            String[] pair = part.split("=", 2);
            // In a query, unlike a path, a plus sign is a space.
            parts.put(pair[0], pair.length < 2 ? "" : separator.equals("&") ? pair[1].replace("+", "%20") : pair[1]);
        }
        String source = parts.get("src");
        String destination = parts.getOrDefault("dstq", parts.get("dste"));
        if (source == null || destination == null) {
            throw Condition.INVALID_FIELD.because("a binding is named by src, by dstq or dste, and by key");
        }
        return new SetBinding(
                false,
                Management.name(source),
                Management.name(destination),
                !parts.containsKey("dstq"),
                Management.name(parts.getOrDefault("key", "")),
                decode(parts.getOrDefault("args", "")));
    }

    static Map<String, @Nullable Object> describe(SetBinding like, Fields arguments, Codec codec) {
        Map<String, @Nullable Object> binding = new LinkedHashMap<>();
        binding.put("source", like.source());
        binding.put(like.toExchange() ? "destination_exchange" : "destination_queue", like.destination());
        binding.put("binding_key", like.key());
        binding.put("arguments", codec.fromValue(arguments));
        binding.put(
                "location",
                "/bindings/src=" + PathSegment.escape(like.source()) + (like.toExchange() ? ";dste=" : ";dstq=")
                        + PathSegment.escape(like.destination()) + ";key=" + PathSegment.escape(like.key()) + ";args="
                        + encode(arguments));
        return binding;
    }

    private static String encode(Fields arguments) {
        Encoder out = new Encoder();
        arguments.write(out);
        return arguments.entries().isEmpty()
                ? ""
                : Base64.getUrlEncoder().withoutPadding().encodeToString(out.toArray());
    }

    private static Fields decode(String text) {
        try {
            return text.isEmpty()
                    ? Fields.EMPTY
                    : Fields.read(new Decoder(Base64.getUrlDecoder().decode(text)));
        } catch (IllegalArgumentException | MalformedException e) {
            throw Condition.INVALID_FIELD.because("args is not that of a binding's location");
        }
    }
}
