package io.millrace.protocol.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.protocol.shared.WriteBuffer;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a connection's outgoing frames. Over a WebSocket each is one message. */
final class FrameWriter extends WriteBuffer {
    /** With a line's end, for clients that read by lines. */
    private static final byte[] END = {0, '\n'};

    private Version version = Version.V1_0;
    private boolean overWebSocket;

    /** The head of a frame whose body has not begun. A WebSocket's message has a type, which depends on the body. */
    private byte @Nullable [] heldHead;

    private int bodyBytesLeft;

    FrameWriter(Channel socket) {
        super(socket);
    }

    void setVersion(Version agreed) {
        version = agreed;
    }

    void useWebSocket() {
        overWebSocket = true;
    }

    /** Nothing else may be written meanwhile. */
    boolean isWithinFrame() {
        return bodyBytesLeft > 0;
    }

    void heartbeat() {
        if (!isWithinFrame()) {
            if (overWebSocket) {
                WebSocketFrames.writeHeader(buffer(), WebSocketFrames.TEXT, 1);
            }
            buffer().writeByte('\n');
        }
    }

    void control(int opcode, byte[] payload) {
        WebSocketFrames.writeHeader(buffer(), opcode, payload.length).writeBytes(payload);
    }

    void frame(String verb, Map<String, String> headers) {
        begin(verb, headers, 0);
    }

    void error(StompException error) {
        byte[] detail = (error.detail() + "\n").getBytes(UTF_8);
        Map<String, String> headers = new LinkedHashMap<>(error.headers());
        headers.put("content-type", "text/plain");
        headers.put("content-length", String.valueOf(detail.length));
        begin("ERROR", headers, detail.length);
        bodyPart(ByteBuffer.wrap(detail));
    }

    /** That many bytes must follow through {@link #bodyPart}. */
    void begin(String verb, Map<String, String> headers, int bodyBytes) {
        StringBuilder head = new StringBuilder(256).append(verb).append('\n');
        headers.forEach((name, value) -> {
            escape(name, true, head);
            escape(value, false, head.append(':'));
            head.append('\n');
        });
        heldHead = head.append('\n').toString().getBytes(UTF_8);
        bodyBytesLeft = bodyBytes;
        if (bodyBytes == 0) {
            bodyPart(ByteBuffer.allocate(0));
        }
    }

    void bodyPart(ByteBuffer part) {
        byte[] head = heldHead;
        if (head != null) {
            if (overWebSocket) {
                // A browser hangs up on text that is not UTF-8, so only a body that is seen whole can go as text.
                boolean isText =
                        part.remaining() == bodyBytesLeft && ByteBufUtil.isText(Unpooled.wrappedBuffer(part), UTF_8);
                WebSocketFrames.writeHeader(
                        buffer(),
                        isText ? WebSocketFrames.TEXT : WebSocketFrames.BINARY,
                        (long) head.length + bodyBytesLeft + END.length);
            }
            buffer().writeBytes(head);
            heldHead = null;
        }
        bodyBytesLeft -= part.remaining();
        buffer().writeBytes(part);
        if (bodyBytesLeft == 0) {
            buffer().writeBytes(END);
        }
    }

    /** STOMP 1.0 has no escapes, but gets those without which a header could pass for two. */
    private void escape(String text, boolean isName, StringBuilder out) {
        boolean isOld = version == Version.V1_0;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            switch (next) {
                case '\n' -> out.append("\\n");
                case '\r' -> out.append(version == Version.V1_1 ? "\r" : "\\r");
                case ':' -> out.append(isOld && !isName ? ":" : "\\c");
                case '\\' -> out.append(isOld ? "\\" : "\\\\");
                case '\0' -> out.append('\uFFFD');
                default -> out.append(next);
            }
        }
    }
}
