package planner.kafka;

import static org.apache.kafka.clients.consumer.ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.CLIENT_ID_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.GROUP_INSTANCE_ID_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.METRIC_REPORTER_CLASSES_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Starts a rebalance. An assignor has no handle on its consumer, so a second consumer joins the group, marked
 * to be given nothing, and leaves again. Its join is the round in which moving partitions are revoked, and
 * its leave falls into the round in which they are handed over.
 */
final class Trigger {
    /** The property under which a trigger hands itself to its own assignor. */
    static final String PROPERTY = "planner.internal.trigger";

    private static final String CLIENT_ID = "planner-rebalance-trigger";
    /** Time for the other members to fetch their assignments. Leaving before that would cost a third round. */
    private static final long LINGER_MS = 1000;

    final Follower follower;
    private volatile boolean joined;

    Trigger(Follower follower) {
        this.follower = follower;
    }

    void joined() {
        joined = true;
    }

    /** Joins and leaves, with the real consumer's connection settings. */
    void fire(Map<String, Object> consumerConfigs, Set<String> topics, BooleanSupplier cancelled) {
        Map<String, Object> configs = new HashMap<>(consumerConfigs);
        configs.keySet().removeAll(Set.of(GROUP_INSTANCE_ID_CONFIG, INTERCEPTOR_CLASSES_CONFIG, METRIC_REPORTER_CLASSES_CONFIG));
        configs.putAll(Map.of(
                CLIENT_ID_CONFIG, CLIENT_ID,
                PARTITION_ASSIGNMENT_STRATEGY_CONFIG, PlanAssignor.class.getName(),
                ENABLE_AUTO_COMMIT_CONFIG, false,
                ALLOW_AUTO_CREATE_TOPICS_CONFIG, false,
                PROPERTY, this));
        try (var consumer = new KafkaConsumer<>(configs, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.subscribe(topics);
            while (!joined && !cancelled.getAsBoolean()) {
                consumer.poll(Duration.ofMillis(50));
            }
            Thread.sleep(joined ? LINGER_MS : 0);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }
}
