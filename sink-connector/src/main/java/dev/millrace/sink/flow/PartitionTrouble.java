package dev.millrace.sink.flow;

/**
 * What keeps some of a partition's records out of the index while the other partitions go on.
 *
 * @param isPaused whether the task must read no more of the partition for now
 * @param isLasting whether someone must mend a row, a mapping or a setting. A closed index may open again by itself.
 * @param rejectedRows how many rejected writes it keeps for another try
 */
public record PartitionTrouble(String reason, boolean isPaused, boolean isLasting, int rejectedRows) {}
