package io.millrace.protocol.aws;

import org.jspecify.annotations.Nullable;

/** An error as AWS words it. */
public final class AwsException extends RuntimeException {
    /** A message may quote the client. */
    private static final int MAX_MESSAGE_LENGTH = 2_000;

    private final int status;
    private final String code;
    private final String type;
    private @Nullable String queryText;

    /**
     * @param code its name in Query
     * @param type its name in JSON
     */
    public AwsException(int status, String code, String type, String message) {
        super(
                message.length() > MAX_MESSAGE_LENGTH ? message.substring(0, MAX_MESSAGE_LENGTH) + "..." : message,
                null,
                false,
                false);
        this.status = status;
        this.code = code;
        this.type = type;
    }

    public AwsException(int status, String code, String message) {
        this(status, code, code, message);
    }

    public static AwsException invalidValue(String message) {
        return new AwsException(400, "InvalidParameterValue", "InvalidParameterValueException", message);
    }

    public static AwsException invalidValue(String parameter, Object value, String reason) {
        return invalidValue("Value " + value + " for parameter " + parameter + " is invalid. Reason: " + reason);
    }

    public static AwsException missing(String parameter) {
        return new AwsException(
                400,
                "MissingParameter",
                "MissingRequiredParameterException",
                "The request must contain the parameter " + parameter + ".");
    }

    static AwsException denied(String message) {
        return new AwsException(403, "AccessDenied", "AccessDeniedException", message);
    }

    static AwsException unavailable(String why) {
        return new AwsException(503, "ServiceUnavailable", "The request cannot be served now: " + why + ".");
    }

    /** Gives it other words in Query, as AWS does for a few. */
    public AwsException inQuery(String text) {
        queryText = text;
        return this;
    }

    public int status() {
        return status;
    }

    public String code() {
        return code;
    }

    public String text() {
        return String.valueOf(getMessage());
    }

    public boolean isSendersFault() {
        return status < 500;
    }

    String queryText() {
        return queryText != null ? queryText : text();
    }

    String type() {
        return type;
    }

    String fault() {
        return isSendersFault() ? "Sender" : "Receiver";
    }
}
