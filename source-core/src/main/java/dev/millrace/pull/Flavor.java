package dev.millrace.pull;

/**
 * The words by which one kind of source is known.
 *
 * @param connector in a record's source block
 * @param beanType in the name of its MBean
 * @param noun what it reads, in its source partitions
 */
public record Flavor(String connector, String beanType, String noun) {}
