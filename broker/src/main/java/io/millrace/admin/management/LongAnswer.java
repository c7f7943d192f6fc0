package io.millrace.admin.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.AnswerRoom;
import io.millrace.admin.Response;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** JSON that is written as its parts come, since a tree of all of them would take ten times the memory. */
final class LongAnswer {
    private final AnswerRoom room;
    private final List<byte[]> parts = new ArrayList<>();
    private int size;
    private boolean isArrayEmpty;

    private LongAnswer(AnswerRoom room) {
        this.room = room;
    }

    static CompletableFuture<Response> of(Errand errand, Function<LongAnswer, CompletableFuture<?>> writer) {
        LongAnswer answer = new LongAnswer(errand.request().sender().room());
        return completedFuture(answer).thenCompose(writer::apply).thenApply(done -> answer.toResponse());
    }

    /** Opens an object with these members, of which there must be some. */
    void openObject(ObjectNode members) {
        String json = members.toString();
        add(json.substring(0, json.length() - 1));
    }

    void openArray() {
        add("[");
        isArrayEmpty = true;
    }

    /** The same as the next member of the open object. */
    void openArray(String member) {
        add(",\"" + member + "\":");
        openArray();
    }

    void item(JsonNode item) {
        add(isArrayEmpty ? item.toString() : "," + item);
        isArrayEmpty = false;
    }

    void closeArray() {
        add("]");
    }

    void closeObject() {
        add("}");
    }

    private void add(String json) {
        byte[] bytes = json.getBytes(UTF_8);
        room.takeOrDrop(bytes.length);
        size += bytes.length;
        parts.add(bytes);
    }

    private Response toResponse() {
        ByteBuffer whole = ByteBuffer.allocate(size);
        parts.forEach(whole::put);
        return new Response(HttpResponseStatus.OK, Map.of("content-type", "application/json"), whole.array());
    }
}
