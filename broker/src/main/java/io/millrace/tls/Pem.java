package io.millrace.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a PEM file held when it was read. Text between its blocks is ignored, as openssl writes some there. */
record Pem(Path file, String text) {
    private static final int MAX_BYTES = 4 << 20;
    private static final Pattern BEGIN = Pattern.compile("-----BEGIN ([A-Z0-9 ]{1,40})-----");
    /** A byte order mark, as its three bytes. */
    private static final String MARK = "\u00ef\u00bb\u00bf";

    record Block(String label, byte[] der) {
        @Override
        public String toString() {
            return label;
        }
    }

    static Pem read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new BadPemException(file, "is larger than " + MAX_BYTES + " bytes");
            }
            return new Pem(file, new String(bytes, ISO_8859_1).replace(MARK, ""));
        } catch (NoSuchFileException e) {
            throw new BadPemException(file, "does not exist");
        } catch (AccessDeniedException e) {
            throw new BadPemException(file, "cannot be read: permission denied");
        } catch (IOException e) {
            throw new BadPemException(file, "cannot be read: " + e.getMessage());
        }
    }

    /** At least one, in the file's order. */
    List<X509Certificate> certificates() {
        List<X509Certificate> certificates = new ArrayList<>();
        for (Block block : blocks()) {
            if (block.label().equals("CERTIFICATE")) {
                try {
                    certificates.add((X509Certificate) CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(block.der())));
                } catch (CertificateException e) {
                    throw bad("has a damaged certificate, number " + (certificates.size() + 1));
                }
            }
        }
        if (certificates.isEmpty()) {
            throw bad("holds no certificate in PEM form, which begins with -----BEGIN CERTIFICATE-----");
        }
        return certificates;
    }

    Block key() {
        List<Block> keys = blocks().stream()
                .filter(block -> block.label().endsWith("PRIVATE KEY"))
                .toList();
        if (keys.size() != 1) {
            throw bad(keys.isEmpty() ? "holds no private key in PEM form" : "holds more than one private key");
        }
        return keys.get(0);
    }

    BadPemException bad(String problem) {
        return new BadPemException(file, problem);
    }

    @Override
    public String toString() {
        return file.toString();
    }

    private List<Block> blocks() {
        List<Block> blocks = new ArrayList<>();
        StringBuilder base64 = new StringBuilder();
        @Nullable String label = null;
        for (String line : text.lines().map(String::strip).toList()) {
            if (label == null) {
                Matcher begin = BEGIN.matcher(line);
                if (begin.matches()) {
                    label = begin.group(1);
                } else if (line.startsWith("-----")) {
                    throw bad("has a broken BEGIN line");
                }
            } else if (label.startsWith("ENCRYPTED") || line.startsWith("Proc-Type:")) {
                throw bad("holds an encrypted key; 'openssl pkey -in FILE' prints it without its password");
            } else if (line.equals("-----END " + label + "-----")) {
                blocks.add(decode(label, base64.toString()));
                base64.setLength(0);
                label = null;
            } else {
                base64.append(line);
            }
        }
        if (label != null) {
            throw bad("ends in the middle of its " + label);
        }
        return blocks;
    }

    private Block decode(String label, String base64) {
        try {
            return new Block(label, Base64.getDecoder().decode(base64));
        } catch (IllegalArgumentException e) {
            throw bad("has a " + label + " that is not Base64");
        }
    }
}
