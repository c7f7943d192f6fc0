package io.millrace.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PemFilesTest {
    @TempDir
    private Path folder;

    private Authority authority;

    @BeforeEach
    void makeAuthority() {
        authority = new Authority(folder, "ca");
    }

    /** The older forms are what PKCS#8 wraps, after this many bytes. */
    @ParameterizedTest
    @CsvSource({"RSA, PRIVATE KEY, 0", "RSA, RSA PRIVATE KEY, 26", "EC, EC PRIVATE KEY, 28", "Ed25519, PRIVATE KEY, 0"})
    void aKeyIsReadInEachUsualForm(String algorithm, String label, int wrapperBytes) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        if (algorithm.equals("RSA")) {
            generator.initialize(1024);
        }
        KeyPair keys = generator.generateKeyPair();
        byte[] pkcs8 = keys.getPrivate().getEncoded();
        Path key = authority.write("key", label, Arrays.copyOfRange(pkcs8, wrapperBytes, pkcs8.length));
        Path certificate = authority.issue("server", keys, Authority.tomorrow()).certificate();

        assertThat(PrivateKeys.read(Pem.read(key), keys.getPublic(), Pem.read(certificate))
                        .getEncoded())
                .isEqualTo(pkcs8);
    }

    @Test
    void oneFileMayHoldKeyAndChainAmidText() throws Exception {
        PemFiles files = authority.issue("server");
        Path all = Files.writeString(
                folder.resolve("all"),
                "\ufeffsubject=CN = server\r\n" + Files.readString(files.key()) + Files.readString(files.certificate())
                        + Files.readString(authority.file()));

        Material material = new PemFiles(all, null, null).read();

        assertThat(material.context()).isNotNull();
        assertThat(ClientName.COMMON_NAME.in(material.own())).isEqualTo("server");
        assertThat(ClientName.DISTINGUISHED_NAME.in(material.own())).isEqualTo("CN=server");
        assertThat(ClientName.DNS.in(material.own())).isEqualTo("localhost");
        assertThat(ClientName.EMAIL.in(material.own())).isNull();
    }

    @Test
    void aBadFileIsNamedWithItsFault() throws Exception {
        PemFiles good = authority.issue("server");
        Path certificate = good.certificate();
        Path cut = Files.writeString(
                folder.resolve("cut"), Files.readString(certificate).substring(0, 200));

        assertRefused(folder.resolve("absent"), good.key(), "absent does not exist");
        assertRefused(cut, good.key(), "cut ends in the middle of its CERTIFICATE");
        assertRefused(good.key(), certificate, "holds no certificate");
        assertRefused(certificate, null, "holds no private key");
        assertRefused(certificate, authority.issue("other").key(), "does not hold the key of the first certificate");
        assertRefused(
                certificate,
                authority.write("locked", "ENCRYPTED PRIVATE KEY", new byte[9]),
                "locked holds an encrypted key");
        assertRefused(
                authority.write("noise", "CERTIFICATE", new byte[9]), good.key(), "noise has a damaged certificate");
    }

    @Test
    void aRenewalThatIsHalfDoneOrExpiredIsNotTaken() throws Exception {
        PemFiles files = authority.issue("server");
        try (Credentials credentials = new Credentials(files)) {
            Files.copy(authority.issue("next").key(), files.key(), StandardCopyOption.REPLACE_EXISTING);
            assertThat(credentials.check()).isNull();
            assertThat(credentials.check()).contains("does not hold the key");
            assertThat(credentials.check()).as("it is said once").isNull();

            authority.issue("server", Authority.newKeys("EC"), Instant.EPOCH.plusSeconds(1));
            credentials.check();
            assertThat(credentials.check()).contains("expired at 1970");
        }
    }

    private static void assertRefused(Path certificate, Path key, String fault) {
        assertThatThrownBy(new PemFiles(certificate, key, null)::load)
                .isInstanceOf(BadPemException.class)
                .hasMessageContaining(fault);
    }
}
