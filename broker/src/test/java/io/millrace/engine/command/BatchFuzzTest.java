package io.millrace.engine.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;

class BatchFuzzTest {
    @FuzzTest(maxDuration = "30s")
    void anyBytesAreMalformedOrABatchThatSurvivesRewriting(byte[] bytes) {
        Batch batch;
        try {
            batch = Batch.read(new Decoder(bytes));
        } catch (MalformedException e) {
            assertThat(e).message().isNotBlank();
            return;
        }
        byte[] written = write(batch);

        assertThat(write(Batch.read(new Decoder(written)))).isEqualTo(written);
    }

    private static byte[] write(Batch batch) {
        Encoder out = new Encoder();
        batch.write(out);
        return out.toArray();
    }
}
