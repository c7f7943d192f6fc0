package io.millrace.protocol.aws.sqs;

import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.Input;

/** Reads parameters that are numbers within a range. */
final class Numbers {
    private Numbers() {}

    static int within(Input input, String name, int min, int max, int otherwise) {
        Integer value = input.integer(name);
        if (value == null) {
            return otherwise;
        }
        if (value < min || value > max) {
            throw AwsException.invalidValue(name, value, "Must be between " + min + " and " + max + ", if provided.");
        }
        return value;
    }
}
