package io.millrace.protocol.aws;

/** What an action answers, in a form that either protocol can write. */
public interface Result {
    /** For an action that has no output at all, not even an empty element. */
    Result NONE = out -> {};

    void write(Output out);
}
