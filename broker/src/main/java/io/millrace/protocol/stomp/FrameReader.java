package io.millrace.protocol.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** Cuts a connection's bytes into heads and bodies. It looks at each byte once, however they are split. */
final class FrameReader {
    /** With {@link #MAX_HEADERS}, this keeps a message's headers within the usual frame of AMQP 0-9-1. */
    static final int MAX_HEAD_BYTES = 64 << 10;

    static final int MAX_HEADERS = 1_000;
    private static final int MAX_CONNECT_BYTES = 8 << 10;
    private static final int MAX_VERB_BYTES = 16;

    private ByteBuf unread = Unpooled.EMPTY_BUFFER;

    /** Null before the client has logged in. */
    private @Nullable Version version;

    private @Nullable Frame unfinished;
    private int headBytes;
    private int headerCount;

    /** How much of the unread bytes is known to have no line's end. */
    private int scanned;

    void setVersion(Version agreed) {
        version = agreed;
    }

    /** Takes over a buffer. */
    void add(ByteBufAllocator allocator, ByteBuf bytes) {
        unread = ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(allocator, unread, bytes);
    }

    /** Returns null until the next frame's head is whole. */
    @Nullable
    Frame readHead() {
        for (String line = readLine(); line != null; line = readLine()) {
            Frame frame = unfinished;
            if (frame == null) {
                unfinished = new Frame(verb(line), new LinkedHashMap<>());
            } else if (!line.isEmpty()) {
                addHeader(frame, line);
            } else {
                unfinished = null;
                headBytes = 0;
                headerCount = 0;
                return frame;
            }
        }
        return null;
    }

    int available() {
        return unread.readableBytes();
    }

    /** Of the available bytes, those that come before the next NUL. */
    int availableBeforeEnd() {
        int count = unread.bytesBefore((byte) 0);
        return count < 0 ? available() : count;
    }

    void read(byte[] into, int from, int count) {
        unread.readBytes(into, from, count);
    }

    /** Returns false if the byte that ends a frame has yet to come. */
    boolean readEnd() {
        if (!unread.isReadable()) {
            return false;
        }
        if (unread.readByte() != 0) {
            throw malformed("the body is longer than its content-length");
        }
        return true;
    }

    /** Frees what has been read. */
    void tidy() {
        if (unread.isReadable()) {
            unread.discardSomeReadBytes();
        } else {
            release();
        }
    }

    void release() {
        unread.release();
        unread = Unpooled.EMPTY_BUFFER;
        scanned = 0;
    }

    private @Nullable String readLine() {
        // Between frames, line ends are heartbeats.
        while (unfinished == null && unread.isReadable() && isFiller(unread.getByte(unread.readerIndex()))) {
            unread.skipBytes(1);
        }
        int start = unread.readerIndex();
        int end = unread.isReadable(scanned + 1)
                ? unread.forEachByte(start + scanned, available() - scanned, next -> next != '\n' && next != 0)
                : -1;
        scanned = end < 0 ? available() : end - start;
        requireWithinLimits();
        if (end < 0) {
            return null;
        }
        if (unread.getByte(end) == 0) {
            throw malformed("a frame ends before the empty line after its headers");
        }
        int length = scanned > 0 && unread.getByte(end - 1) == '\r' ? scanned - 1 : scanned;
        String line = unread.toString(start, length, UTF_8);
        unread.readerIndex(end + 1);
        // A byte that is not UTF-8 has become three.
        headBytes += Math.max(scanned, ByteBufUtil.utf8Bytes(line)) + 1;
        scanned = 0;
        return line;
    }

    private void requireWithinLimits() {
        int limit = version == null ? MAX_CONNECT_BYTES : MAX_HEAD_BYTES;
        if (unfinished == null && scanned > MAX_VERB_BYTES) {
            throw malformed("a frame does not start with a command of STOMP");
        }
        if (headBytes + scanned > limit) {
            throw new StompException("Frame too large", "the headers take more than " + limit + " bytes");
        }
    }

    private void addHeader(Frame frame, String line) {
        int colon = line.indexOf(':');
        if (colon <= 0) {
            throw malformed("a header has no name, or no colon");
        }
        if (++headerCount > MAX_HEADERS) {
            throw new StompException("Frame too large", "a frame has more than " + MAX_HEADERS + " headers");
        }
        String name = line.substring(0, colon);
        String value = line.substring(colon + 1);
        if (version == null) {
            frame.headers().putIfAbsent(name, value);
        } else if (version == Version.V1_0) {
            frame.headers().putIfAbsent(name, value.stripLeading());
        } else {
            frame.headers().putIfAbsent(unescape(name), unescape(value));
        }
    }

    private static String unescape(String text) {
        if (text.indexOf('\\') < 0) {
            return text;
        }
        StringBuilder plain = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == '\\') {
                int escape = ++i < text.length() ? "nrc\\".indexOf(text.charAt(i)) : -1;
                if (escape < 0) {
                    throw malformed("a header has an escape other than \\n, \\r, \\c and \\\\");
                }
                next = "\n\r:\\".charAt(escape);
            }
            plain.append(next);
        }
        return plain.toString();
    }

    private static Frame.Verb verb(String line) {
        try {
            return Frame.Verb.valueOf(line);
        } catch (IllegalArgumentException e) {
            throw new StompException("Bad command", "Could not interpret command \"" + line + "\"");
        }
    }

    private static boolean isFiller(byte next) {
        return next == '\n' || next == '\r' || next == 0;
    }

    private static StompException malformed(String fault) {
        return new StompException("Malformed frame", fault);
    }
}
