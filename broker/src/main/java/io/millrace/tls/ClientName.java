package io.millrace.tls;

import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import javax.naming.NamingException;
import javax.naming.directory.Attribute;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;
import org.jspecify.annotations.Nullable;

/** Which part of a client's certificate is its name. */
public enum ClientName {
    COMMON_NAME,
    DISTINGUISHED_NAME,
    DNS,
    EMAIL,
    URI;

    /** Null if the certificate has no such part. */
    @Nullable
    String in(X509Certificate certificate) {
        String subject = certificate.getSubjectX500Principal().getName();
        try {
            String name = switch (this) {
                case COMMON_NAME -> commonName(subject);
                case DISTINGUISHED_NAME -> subject;
                // The numbers are RFC 5280's.
                case EMAIL -> alternativeName(certificate, 1);
                case DNS -> alternativeName(certificate, 2);
                case URI -> alternativeName(certificate, 6);
            };
            return name == null || name.isEmpty() ? null : name;
        } catch (NamingException | CertificateParsingException e) {
            return null;
        }
    }

    /** Of several, the most specific, which is the last. */
    private static @Nullable String commonName(String subject) throws NamingException {
        String found = null;
        for (Rdn part : new LdapName(subject).getRdns()) {
            Attribute name = part.toAttributes().get("CN");
            if (name != null && name.get() instanceof String text) {
                found = text;
            }
        }
        return found;
    }

    private static @Nullable String alternativeName(X509Certificate certificate, Integer kind)
            throws CertificateParsingException {
        Collection<List<?>> names = certificate.getSubjectAlternativeNames();
        return names == null
                ? null
                : names.stream()
                        .filter(name -> kind.equals(name.get(0)))
                        .map(name -> String.valueOf(name.get(1)))
                        .findFirst()
                        .orElse(null);
    }
}
