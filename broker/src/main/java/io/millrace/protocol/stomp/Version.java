package io.millrace.protocol.stomp;

import java.util.List;

/** The oldest first. */
enum Version {
    V1_0("1.0"),
    V1_1("1.1"),
    V1_2("1.2");

    private final String number;

    Version(String number) {
        this.number = number;
    }

    /** The newest that the client accepts. */
    static Version agreeWith(Frame connect) {
        List<String> accepted =
                List.of(connect.get("accept-version", V1_0.number).strip().split("\\s*+,\\s*+", -1));
        for (Version version : List.of(V1_2, V1_1, V1_0)) {
            if (accepted.contains(version.number)) {
                return version;
            }
        }
        throw new StompException("Version mismatch", "Supported versions are 1.0,1.1,1.2")
                .with("version", "1.0,1.1,1.2");
    }

    String number() {
        return number;
    }
}
