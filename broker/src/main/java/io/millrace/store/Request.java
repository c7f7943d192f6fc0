package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** What an {@link Import} asks of an {@link Export}. */
sealed interface Request {
    int FORMAT_VERSION = 1;

    /** Answered by rows, each after a true flag; a false flag; and a flag for whether the table goes on. */
    record Rows(byte[] from) implements Request {
        private static final int KIND = 0;

        @Override
        public void write(Encoder out) {
            out.octet(KIND).bytes(from);
        }
    }

    /** Answered by the size of the segment's file, and a {@link SegmentRow} that names its stretches. */
    record Directory(long segmentId) implements Request {
        private static final int KIND = 1;

        @Override
        public void write(Encoder out) {
            out.octet(KIND).number(segmentId);
        }
    }

    /** Answered by some bytes of the segment's file, from this position. */
    record Bytes(long segmentId, long position) implements Request {
        private static final int KIND = 2;

        @Override
        public void write(Encoder out) {
            out.octet(KIND).number(segmentId).number(position);
        }
    }

    void write(Encoder out);

    default byte[] encode() {
        Encoder out = new Encoder().number(FORMAT_VERSION);
        write(out);
        return out.toArray();
    }

    static Request decode(byte[] bytes) {
        Decoder in = new Decoder(bytes);
        long version = in.number();
        if (version != FORMAT_VERSION) {
            throw new MalformedException("a request for a checkpoint has format version " + version
                    + ", but this release of Millrace reads version " + FORMAT_VERSION);
        }
        int kind = in.octet();
        Request request = switch (kind) {
            case Rows.KIND -> new Rows(in.bytes());
            case Directory.KIND -> new Directory(in.number());
            case Bytes.KIND -> new Bytes(in.number(), in.number());
            default -> throw new MalformedException("no request for a checkpoint is of kind " + kind);
        };
        if (in.hasMore()) {
            throw new MalformedException("a request for a checkpoint goes on after its end");
        }
        return request;
    }

    /** Ends an answer with a checksum. It covers this request too, and so the format's version. */
    default byte[] seal(Encoder answer) {
        byte[] checksum = ByteBuffer.allocate(Integer.BYTES)
                .putInt(checksum(answer.view()))
                .array();
        return answer.raw(checksum, 0, checksum.length).toArray();
    }

    /** Returns the content of an answer, if it is whole and to this request. */
    default Decoder unseal(byte[] answer) {
        int length = answer.length - Integer.BYTES;
        if (length < 0 || ByteBuffer.wrap(answer).getInt(length) != checksum(ByteBuffer.wrap(answer, 0, length))) {
            throw new MalformedException("a peer's answer does not match its checksum, or is to another request");
        }
        return new Decoder(answer, 0, length);
    }

    private int checksum(ByteBuffer content) {
        CRC32C crc = new CRC32C();
        crc.update(encode());
        crc.update(content);
        return (int) crc.getValue();
    }
}
