package dev.millrace.source.poll.engine;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/**
 * How far the windows of one task look back, and the memory that they share.
 *
 * @param clock steady milliseconds, from any origin
 */
public record Lookback(long millis, int minRows, AtomicInteger allowance, LongSupplier clock) {}
