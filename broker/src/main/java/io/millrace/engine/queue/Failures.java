package io.millrace.engine.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.core.Stored;
import io.millrace.message.Death;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Message;
import io.millrace.message.Value;
import io.millrace.store.table.Table;

/** What has gone wrong with a ledger's messages: the errors and notes that workers have attached, and how far dead letters reach. */
final class Failures {
    /** Of one message. Notes that would take it past this are dropped. */
    private static final int MAX_NOTE_BYTES = 16 << 10;

    private final SparseRows errors;
    private final SparseRows notes;
    private long deadLetterEnd;

    Failures(Table table, long ledgerId) {
        this.errors = new SparseRows(table, Stored.ERROR_ROW, ledgerId);
        this.notes = new SparseRows(table, Stored.NOTE_ROW, ledgerId);
    }

    static boolean isDeadLetter(Envelope envelope) {
        return envelope.hasHistory() && (!envelope.deaths().isEmpty() || CatchAll.hasCaught(envelope));
    }

    /** The message with its error as a header, for its way to another queue. */
    static Message withError(Taken taken) {
        Message message = taken.ledger().withNotes(taken);
        String error = taken.ledger().errorOf(taken.offset());
        return error.isEmpty()
                ? message
                : new Message(message.envelope().withNote(Death.ERROR_HEADER, Value.of(error)), message.body());
    }

    long deadLetterEnd() {
        return deadLetterEnd;
    }

    void onDeadLetter(long offset) {
        deadLetterEnd = offset + 1;
    }

    boolean concerns(long offset) {
        return errors.has(offset) || notes.has(offset);
    }

    void addNotes(long offset, Fields added) {
        Encoder all = new Encoder();
        notesOf(offset).withAll(added).write(all);
        if (all.size() <= MAX_NOTE_BYTES) {
            notes.put(offset, all.toArray());
        }
    }

    Message withNotes(long offset, Message message) {
        return notes.has(offset) ? new Message(message.envelope().withNotes(notesOf(offset)), message.body()) : message;
    }

    String errorOf(long offset) {
        byte[] row = errors.get(offset);
        return row == null ? "" : new String(row, UTF_8);
    }

    void attach(long offset, String error) {
        errors.put(offset, error.getBytes(UTF_8));
    }

    void forget(long offset) {
        errors.remove(offset);
        notes.remove(offset);
    }

    void clear() {
        errors.clear();
        notes.clear();
    }

    void write(Encoder out) {
        errors.write(out.number(deadLetterEnd));
        notes.write(out);
    }

    void read(Decoder in) {
        deadLetterEnd = in.number();
        errors.read(in);
        notes.read(in);
    }

    private Fields notesOf(long offset) {
        byte[] row = notes.get(offset);
        return row == null ? Fields.EMPTY : Fields.read(new Decoder(row));
    }
}
