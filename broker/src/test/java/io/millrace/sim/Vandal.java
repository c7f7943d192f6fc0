package io.millrace.sim;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Turns a fuzzer's input into harm to good files. Bytes made from nothing would never get past a checksum. */
public final class Vandal {
    private static final int EDIT_BYTES = 6;

    private Vandal() {}

    /** Each edit is a file, a kind, a position and an argument. It overwrites, cuts short, or copies within a file. */
    public static void edit(FakeDisk disk, String folder, byte[] script) {
        List<String> names = disk.list(folder);
        for (ByteBuffer edits = ByteBuffer.wrap(script); edits.remaining() >= EDIT_BYTES; ) {
            String path = folder + "/" + names.get(Byte.toUnsignedInt(edits.get()) % names.size());
            ByteBuffer content = ByteBuffer.allocate((int) disk.open(path).size());
            disk.open(path).read(0, content);
            byte[] bytes = edit(content.array(), edits.get(), edits.getChar(), edits.getChar());
            disk.create(path).write(0, ByteBuffer.wrap(bytes));
        }
    }

    private static byte[] edit(byte[] bytes, int kind, int position, int argument) {
        if (bytes.length == 0) {
            return bytes;
        }
        int at = position % bytes.length;
        switch (kind & 3) {
            case 0 -> bytes[at] = (byte) argument;
            case 1 -> Arrays.fill(bytes, at, Math.min(bytes.length, at + (argument >> 6)), (byte) -(argument & 1));
            case 2 -> {
                int from = argument % bytes.length;
                System.arraycopy(bytes, from, bytes, at, Math.min(512, bytes.length - Math.max(from, at)));
            }
            default -> {
                return Arrays.copyOf(bytes, at);
            }
        }
        return bytes;
    }
}
