package io.millrace.store.table;

/** Keys sort as unsigned bytes. */
public record Row(byte[] key, byte[] value) {}
