package dev.millrace.sink.flow;

/**
 * What keeps some of a partition's records out of the index while the other partitions go on.
 *
 * @param isPaused whether the task must read no more of the partition for now
 * @param rejectedRows how many rejected writes it keeps for another try
 */
public record PartitionTrouble(String reason, boolean isPaused, int rejectedRows) {}
