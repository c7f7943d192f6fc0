package io.millrace.message.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** SQS and SNS carry only the characters that XML 1.0 allows. */
public final class AwsText {
    private AwsText() {}

    public static boolean isAllowed(int codePoint) {
        if (codePoint < 0x20) {
            return codePoint == '\t' || codePoint == '\n' || codePoint == '\r';
        }
        return codePoint < 0xD800 || (codePoint >= 0xE000 && codePoint <= 0xFFFD) || codePoint >= 0x10000;
    }

    public static boolean isAllowed(String text) {
        for (int at = 0; at < text.length(); ) {
            int codePoint = text.codePointAt(at);
            if (!isAllowed(codePoint)) {
                return false;
            }
            at += Character.charCount(codePoint);
        }
        return true;
    }

    /** Whether these bytes are UTF-8 for such characters. */
    public static boolean isAllowed(byte[] bytes) {
        for (byte octet : bytes) {
            if (octet < 0x20) {
                String text = new String(bytes, UTF_8);
                return isAllowed(text) && Arrays.equals(text.getBytes(UTF_8), bytes);
            }
        }
        return true;
    }
}
