import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.consumer.SubscriptionPattern;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Runs real consumers that never commit, on orders from standard input, one a line with tabs between the words:
 * "consume NAME TOPICS property=value...", "share NAME TOPICS property=value...", "freeze NAME" and "stop NAME".
 * TOPICS is a comma-separated list, or a pattern: after a slash for the broker to resolve, after a tilde for the client.
 * Whenever a consumer's partitions change it prints "owns NAME GENERATION orders-0,orders-1", also with tabs.
 */
public final class Members {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Set<String> RUNNING = ConcurrentHashMap.newKeySet();
    private static final Set<String> FROZEN = ConcurrentHashMap.newKeySet();

    private Members() {}

    public static void main(String[] args) throws IOException {
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = orders.readLine(); line != null; line = orders.readLine()) {
            String[] words = line.split("\t");
            String name = words[1];
            switch (words[0]) {
                case "stop" -> RUNNING.remove(name);
                case "freeze" -> FROZEN.add(name);
                case "share" -> start(name, () -> share(name, words[2], config(args[0], words)));
                default -> start(name, () -> consume(name, words[2], config(args[0], words)));
            }
        }
    }

    private static void start(String name, Runnable member) {
        RUNNING.add(name);
        new Thread(member).start();
    }

    private static Map<String, Object> config(String brokers, String[] words) {
        Map<String, Object> config = new HashMap<>(Map.of("bootstrap.servers", brokers, "client.id", words[1]));
        for (int i = 3; i < words.length; i++) {
            String[] property = words[i].split("=", 2);
            config.put(property[0], property[1]);
        }
        return config;
    }

    private static void consume(String name, String topics, Map<String, Object> config) {
        config.put("enable.auto.commit", false);
        try (var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            if (topics.startsWith("/")) {
                consumer.subscribe(new SubscriptionPattern(topics.substring(1)));
            } else if (topics.startsWith("~")) {
                consumer.subscribe(Pattern.compile(topics.substring(1)));
            } else {
                consumer.subscribe(List.of(topics.split(",")));
            }
            String last = "";
            while (RUNNING.contains(name)) {
                if (FROZEN.contains(name)) {
                    System.out.println("frozen\t" + name);
                    while (RUNNING.contains(name)) {
                        LockSupport.parkNanos(POLL.toNanos());
                    }
                    break;
                }
                consumer.poll(POLL);
                String owned = consumer.assignment().stream().map(Object::toString).sorted().collect(Collectors.joining(","));
                String report = "owns\t" + name + "\t" + consumer.groupMetadata().generationId() + "\t" + owned;
                if (!report.equals(last)) {
                    System.out.println(report);
                    last = report;
                }
            }
        }
    }

    private static void share(String name, String topics, Map<String, Object> config) {
        try (var consumer = new KafkaShareConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.subscribe(List.of(topics.split(",")));
            while (RUNNING.contains(name)) {
                consumer.poll(POLL);
            }
        }
    }
}
