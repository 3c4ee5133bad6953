package planner.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.utils.Utils;

/**
 * Sends records to the partitions of their route. It never guesses: {@code send} throws for a record that it
 * cannot place.
 *
 * <p>Set {@code partitioner.class} to this class, {@code planner.url}, and {@code planner.topics} to the
 * topics that have routes. A record's route comes from its header (see {@link RouteHeader}), from
 * {@code planner.route}, or from a subclass's {@link #route}. Keys of other topics go where Kafka would put them.
 */
public class RoutePartitioner implements Partitioner {
    private final Map<String, Document<Map<String, int[]>>> topics = new HashMap<>();
    private Poller poller;
    private String defaultRoute;
    private boolean readsHeader;

    /** Called by Kafka. */
    public RoutePartitioner() {}

    /** Starts polling, and waits up to two seconds for the first routes. */
    @Override
    public void configure(Map<String, ?> configs) {
        Service service = new Service(configs);
        for (Object entry : Service.list(configs, "planner.topics")) {
            String topic = entry.toString();
            topics.put(topic, new Document<>(service, "/topics/" + Service.segment(topic), body -> Routes.parse(body, topic)));
        }
        if (topics.isEmpty()) {
            throw new ConfigException("planner.topics must list the topics that have routes");
        }
        defaultRoute = Service.text(configs, "planner.route");
        readsHeader = Service.text(configs, ProducerConfig.INTERCEPTOR_CLASSES_CONFIG).contains(RouteHeader.class.getName());
        List<Document<?>> documents = List.copyOf(topics.values());
        poller = new Poller(this);
        poller.start("planner-routes", service.intervalMs, () -> documents.forEach(Document::poll), () -> {});
        poller.awaitFirst();
    }

    /**
     * Names a record's route. Override it to choose by the record's content.
     *
     * @return the route's name, or null or the empty string for none, which fails the send
     */
    protected String route(String topic, Object key, Object value) {
        String named = readsHeader ? RouteHeader.current() : null;
        return named == null ? defaultRoute : named;
    }

    @Override
    public int partition(String topic, Object key, byte[] keyBytes, Object value, byte[] valueBytes, Cluster cluster) {
        Document<Map<String, int[]>> stored = topics.get(topic);
        if (stored == null) {
            return withoutRoutes(topic, keyBytes, cluster);
        }
        Map<String, int[]> routes = stored.value();
        if (routes == null) {
            throw refusal(topic, "the topic's routes have never been fetched: " + stored.fault());
        }
        String route = route(topic, key, value);
        if (route == null || route.isEmpty()) {
            throw refusal(topic, "it names no route: set planner.route, or add the RouteHeader interceptor and its header");
        }
        int[] partitions = routes.get(route);
        if (partitions == null) {
            throw refusal(topic, "the topic has no route \"" + route + "\"");
        }
        // For a partition that it has not heard of, the producer refreshes its metadata and waits.
        return keyBytes == null ? partitions[ThreadLocalRandom.current().nextInt(partitions.length)] : Routes.pick(keyBytes, partitions);
    }

    private static KafkaException refusal(String topic, String reason) {
        return new KafkaException("Cannot route a record to " + topic + ": " + reason);
    }

    private static int withoutRoutes(String topic, byte[] key, Cluster cluster) {
        if (key != null) {
            return Utils.toPositive(Utils.murmur2(key)) % cluster.partitionCountForTopic(topic);
        }
        List<PartitionInfo> available = cluster.availablePartitionsForTopic(topic);
        List<PartitionInfo> choices = available.isEmpty() ? cluster.partitionsForTopic(topic) : available;
        return choices.get(ThreadLocalRandom.current().nextInt(choices.size())).partition();
    }

    @Override
    public void close() {
        if (poller != null) {
            poller.stop();
        }
    }
}
