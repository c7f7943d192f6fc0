package io.millrace.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import javax.security.auth.x500.X500Principal;

/** Signs certificates for a test, and writes them as PEM files. The JDK has no public way to make one. */
public final class Authority {
    private static final int SEQUENCE = 0x30;
    private static final byte[] ECDSA_WITH_SHA256 = der(SEQUENCE, hex("06082a8648ce3d040302"));
    private static final byte[] VERSION_3 = hex("a003020102");
    private static final byte[] IS_AUTHORITY = hex("0603551d13040530030101ff");

    /** The alternative names {@code localhost} and 127.0.0.1. */
    private static final byte[] LOOPBACK = hex("0603551d110413301182096c6f63616c686f737487047f000001");

    private final Path folder;
    private final String name;
    private final KeyPair keys = newKeys("EC");
    private final Path file;

    public Authority(Path folder, String name) {
        this.folder = folder;
        this.name = name;
        this.file = write(name + ".pem", "CERTIFICATE", sign(name, keys, tomorrow(), IS_AUTHORITY));
    }

    /** Its own certificate. */
    public Path file() {
        return file;
    }

    /** For a client of that name, or a server on loopback, that trusts this authority. */
    public PemFiles issue(String commonName) {
        return issue(commonName, newKeys("EC"), tomorrow());
    }

    public PemFiles issue(String commonName, KeyPair holder, Instant expiry) {
        String stem = name + "-" + commonName;
        return new PemFiles(
                write(stem + ".pem", "CERTIFICATE", sign(commonName, holder, expiry, LOOPBACK)),
                write(stem + ".key", "PRIVATE KEY", holder.getPrivate().getEncoded()),
                file);
    }

    /** For a client without a certificate. */
    public PemFiles trusted() {
        return new PemFiles(null, null, file);
    }

    public static KeyPair newKeys(String algorithm) {
        try {
            return KeyPairGenerator.getInstance(algorithm).generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static Instant tomorrow() {
        return Instant.now().plus(Duration.ofDays(1));
    }

    Path write(String fileName, String label, byte[] content) {
        try {
            return Files.writeString(
                    folder.resolve(fileName),
                    "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                            .formatted(label, Base64.getMimeEncoder().encodeToString(content)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] sign(String subject, KeyPair holder, Instant expiry, byte[] extension) {
        byte[] content = der(
                SEQUENCE,
                VERSION_3,
                der(0x02, new byte[] {1}),
                ECDSA_WITH_SHA256,
                new X500Principal("CN=" + name).getEncoded(),
                der(SEQUENCE, time(Instant.EPOCH), time(expiry)),
                new X500Principal("CN=" + subject).getEncoded(),
                holder.getPublic().getEncoded(),
                der(0xa3, der(SEQUENCE, der(SEQUENCE, extension))));
        try {
            Signature signature = Signature.getInstance("SHA256withECDSA");
            signature.initSign(keys.getPrivate());
            signature.update(content);
            return der(SEQUENCE, content, ECDSA_WITH_SHA256, der(0x03, new byte[1], signature.sign()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] time(Instant instant) {
        return der(
                0x18,
                DateTimeFormatter.ofPattern("yyyyMMddHHmmss'Z'")
                        .withZone(ZoneOffset.UTC)
                        .format(instant)
                        .getBytes(UTF_8));
    }

    private static byte[] der(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xff) {
            out.write(0x82);
            out.write(length >> 8);
        } else if (length > 0x7f) {
            out.write(0x81);
        }
        out.write(length);
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }
}
