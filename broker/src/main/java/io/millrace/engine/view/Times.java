package io.millrace.engine.view;

/**
 * Recent durations. The percentiles are within 7%.
 *
 * @param variation the variance over the square of the mean: 0 if all are equal, 1 if they are exponential
 */
public record Times(
        long samples, double meanMillis, double variation, long p50Millis, long p95Millis, long p99Millis) {}
