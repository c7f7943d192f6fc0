package io.millrace.node;

/** What a node has left, and whether it holds publishers back for lack of it. Another member's disk can be the one that is low. */
public record Resources(long freeDiskBytes, long diskReserveBytes, boolean isDiskLow, boolean isMemoryLow) {}
