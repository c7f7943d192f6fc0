package io.millrace.store.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** The start of every file of ours: what it is, its format version, a number of its own, and a checksum. */
public record FileHeader(String magic, int version) {
    public static final int BYTES = 20;

    public ByteBuffer encode(long stamp) {
        ByteBuffer header = ByteBuffer.allocate(BYTES);
        header.put(magic.getBytes(UTF_8)).putInt(version).putLong(stamp);
        return header.putInt(checksum(header)).flip();
    }

    /** Returns the stamp that the file was written with. */
    public long check(DiskFile file, String name) {
        ByteBuffer header = ByteBuffer.allocate(BYTES);
        file.read(0, header);
        if (header.getInt(BYTES - 4) != checksum(header) || !magic.equals(new String(header.array(), 0, 4, UTF_8))) {
            throw new DamageException(name, 0, "its header is not that of a Millrace file of this kind");
        }
        checkVersion(name, header.getInt(4), version);
        return header.getLong(8);
    }

    public static void checkVersion(String name, long found, int supported) {
        if (found != supported) {
            throw new IllegalStateException(name + " has format version " + found
                    + ", but this release of Millrace reads version " + supported);
        }
    }

    private static int checksum(ByteBuffer header) {
        CRC32C crc = new CRC32C();
        crc.update(header.duplicate().clear().limit(BYTES - 4));
        return (int) crc.getValue();
    }
}
