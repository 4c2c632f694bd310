package dev.millrace.source.binlog.change;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The queue to the task's thread. Only binlog batches wait for room, since other messages come one at a time. */
public final class TaskInbox {
    private final BlockingQueue<TaskMessage> messages = new LinkedBlockingQueue<>();
    private final int capacity;
    private final Semaphore room;

    public TaskInbox(int capacityBytes) {
        capacity = capacityBytes;
        room = new Semaphore(capacityBytes);
    }

    public void put(TaskMessage.BinlogBatch batch) throws InterruptedException {
        room.acquire(cost(batch));
        messages.add(batch);
    }

    public void post(TaskMessage other) {
        messages.add(other);
    }

    public void fail(RuntimeException cause) {
        post(new TaskMessage.Failed(cause));
    }

    public @Nullable TaskMessage take(long waitMillis) throws InterruptedException {
        TaskMessage message = messages.poll(waitMillis, TimeUnit.MILLISECONDS);
        if (message instanceof TaskMessage.BinlogBatch batch) {
            room.release(cost(batch));
        }
        return message;
    }

    private int cost(TaskMessage.BinlogBatch batch) {
        return (int) Math.min(capacity, 1024 + batch.heapBytes());
    }
}
