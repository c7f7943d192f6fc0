package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** Runs the {@code millrace} command in this process. */
public record Commands(int status, String out, String err) {
    public static Commands run(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] words = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
        int status = Main.commandLineFor(words)
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(words);
        return new Commands(status, out.toString(), err.toString());
    }

    /** Returns what it printed. */
    public String succeeded() {
        assertThat(status).as(err).isZero();
        return out;
    }

    /** Returns its complaint. */
    public String failed() {
        assertThat(status).as(out).isNotZero();
        return err;
    }
}
