package dev.millrace.source.binlog.change;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The queue to the task's thread. Log batches wait for room; other messages come one at a time anyway. */
public final class Inbox {
    private final BlockingQueue<Message> messages = new LinkedBlockingQueue<>();
    private final int capacity;
    private final Semaphore room;

    public Inbox(int capacityBytes) {
        capacity = capacityBytes;
        room = new Semaphore(capacityBytes);
    }

    public void put(Message.LogBatch batch) throws InterruptedException {
        room.acquire(cost(batch));
        messages.add(batch);
    }

    public void post(Message other) {
        messages.add(other);
    }

    public void fail(RuntimeException cause) {
        post(new Message.Failed(cause));
    }

    public @Nullable Message take(long waitMillis) throws InterruptedException {
        Message message = messages.poll(waitMillis, TimeUnit.MILLISECONDS);
        if (message instanceof Message.LogBatch batch) {
            room.release(cost(batch));
        }
        return message;
    }

    private int cost(Message.LogBatch batch) {
        return (int) Math.min(capacity, 1024 + batch.heapBytes());
    }
}
