package io.millrace.store;

import io.millrace.codec.Decoder;

/** An object as a checkpoint wrote it. */
public record Saved(long id, Decoder state) {}
