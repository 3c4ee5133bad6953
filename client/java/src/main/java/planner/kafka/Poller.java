package planner.kafka;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;

/** A daemon thread that repeats a task until it is stopped, or until its owner is garbage. */
final class Poller {
    /** How long a new client waits for its first answer, so that it can start on the plan. */
    private static final long START_WAIT_MS = 2000;

    private final CountDownLatch ranOnce = new CountDownLatch(1);
    private final CountDownLatch stop = new CountDownLatch(1);
    private final WeakReference<Object> owner;

    Poller(Object owner) {
        this.owner = new WeakReference<>(owner);
    }

    /** Starts the thread. Neither task may refer to the owner. */
    void start(String name, long intervalMs, Runnable task, Runnable atEnd) {
        Thread thread = new Thread(() -> {
            try {
                do {
                    task.run();
                    ranOnce.countDown();
                } while (!stop.await(intervalMs, MILLISECONDS) && !stopped());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                stop();
                atEnd.run();
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
    }

    /** Waits a short while for the first run. */
    void awaitFirst() {
        try {
            ranOnce.await(START_WAIT_MS, MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void stop() {
        stop.countDown();
    }

    boolean stopped() {
        return stop.getCount() == 0 || owner.get() == null;
    }
}
