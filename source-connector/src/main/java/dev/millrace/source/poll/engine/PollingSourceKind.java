package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.SourceTerms;

/**
 * The words by which one kind of source is known.
 *
 * @param beanType in the name of its MBean
 * @param noun what it reads, in its source partitions
 */
public record PollingSourceKind(SourceTerms terms, String beanType, String noun) {}
