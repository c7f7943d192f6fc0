package io.millrace.tls;

import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;

/** Reads a private key in any of its usual forms. Java reads only PKCS#8, which is the other two in a wrapper. */
final class PrivateKeys {
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final int LONG_LENGTH = 0x80;
    private static final byte[] VERSION_ZERO = {0x02, 1, 0};

    private PrivateKeys() {}

    /** The key in the file, which must be the other half of the certificate's. */
    static PrivateKey read(Pem file, PublicKey certified, Pem certificate) {
        Pem.Block block = file.key();
        byte[] pkcs8 = switch (block.label()) {
            case "PRIVATE KEY" -> block.der();
            case "RSA PRIVATE KEY", "EC PRIVATE KEY" ->
                element(SEQUENCE, VERSION_ZERO, algorithmOf(certified), element(OCTET_STRING, block.der()));
            default -> throw file.bad("holds a " + block.label() + ", but the forms read are PKCS#8, PKCS#1 and SEC1");
        };
        String signature = switch (certified.getAlgorithm()) {
            case "RSA" -> "SHA256withRSA";
            case "EC" -> "SHA256withECDSA";
            case "EdDSA" -> "EdDSA";
            default ->
                throw certificate.bad(
                        "is for a " + certified.getAlgorithm() + " key, but must be for RSA, EC or EdDSA");
        };
        try {
            PrivateKey key =
                    KeyFactory.getInstance(certified.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
            if (arePair(key, certified, Signature.getInstance(signature))) {
                return key;
            }
        } catch (GeneralSecurityException e) {
            // A key of another kind fails here, and one of the same kind above.
        }
        throw file.bad("does not hold the key of the first certificate in " + certificate);
    }

    private static boolean arePair(PrivateKey key, PublicKey certified, Signature signature)
            throws GeneralSecurityException {
        signature.initSign(key);
        signature.update(certified.getEncoded());
        byte[] signed = signature.sign();
        signature.initVerify(certified);
        signature.update(certified.getEncoded());
        return signature.verify(signed);
    }

    /** A public key is a sequence that begins with the same identifier, curve included, as PKCS#8 wants. */
    private static byte[] algorithmOf(PublicKey key) {
        byte[] der = key.getEncoded();
        int start = 2 + ((der[1] & LONG_LENGTH) == 0 ? 0 : der[1] & 0x7f);
        return Arrays.copyOfRange(der, start, start + 2 + (der[start + 1] & 0x7f));
    }

    private static byte[] element(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        int lengthBytes = length < LONG_LENGTH ? 1 : (Integer.SIZE + 7 - Integer.numberOfLeadingZeros(length)) / 8;
        if (length >= LONG_LENGTH) {
            out.write(LONG_LENGTH | lengthBytes);
        }
        for (int i = lengthBytes - 1; i >= 0; i--) {
            out.write(length >>> (8 * i));
        }
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
