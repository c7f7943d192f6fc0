package io.millrace.tls;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** What the {@link PemFiles} held at one moment. Two are equal if the files read the same. */
record Material(
        @Nullable Pem chain, @Nullable Pem key, @Nullable Pem authorities) {
    SSLContext context() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(chain == null ? null : identity(chain), authorities == null ? null : trust(authorities), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new BadPemException(chain == null ? String.valueOf(authorities) : chain, "cannot be used: " + e);
        }
    }

    X509Certificate own() {
        return requireNonNull(chain).certificates().get(0);
    }

    private KeyManager[] identity(Pem file) throws GeneralSecurityException, IOException {
        List<X509Certificate> path = inOrder(file.certificates());
        PrivateKey secret = PrivateKeys.read(requireNonNull(key), path.get(0).getPublicKey(), file);
        KeyStore store = emptyStore();
        char[] noPassword = {};
        store.setKeyEntry("own", secret, noPassword, path.toArray(X509Certificate[]::new));
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, noPassword);
        return factory.getKeyManagers();
    }

    /** Bundles are often joined in another order, or with a certificate twice. Those that lead nowhere are left out. */
    private static List<X509Certificate> inOrder(List<X509Certificate> certificates) {
        List<X509Certificate> path = new ArrayList<>(certificates.subList(0, 1));
        for (int i = 0; i < path.size(); i++) {
            X509Certificate last = path.get(i);
            certificates.stream()
                    .filter(next -> next.getSubjectX500Principal().equals(last.getIssuerX500Principal()))
                    .filter(next -> !path.contains(next))
                    .findFirst()
                    .ifPresent(path::add);
        }
        return path;
    }

    private static TrustManager[] trust(Pem file) throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        for (X509Certificate authority : file.certificates()) {
            store.setCertificateEntry(String.valueOf(store.size()), authority);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    /** It never leaves memory, so the kind that spends no time on deriving a key from the password will do. */
    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }
}
