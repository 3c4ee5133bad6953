import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * An ordinary application, set up by properties alone: "consume TOPIC name=value..." or "produce TOPIC name=value...".
 * A consumer prints what happens to it, and closes when anything arrives on standard input. A producer reads
 * lines of "HEXKEY ROUTE", and prints each record's partition or error.
 */
public final class Clients {
    private Clients() {}

    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        Map<String, Object> config = new HashMap<>();
        for (int i = 2; i < args.length; i++) {
            String[] property = args[i].split("=", 2);
            config.put(property[0], property[1]);
        }
        if (args[0].equals("produce")) {
            produce(args[1], config);
        } else {
            consume(args[1], config);
        }
    }

    private static void produce(String topic, Map<String, Object> config) throws IOException, InterruptedException, ExecutionException {
        try (var producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
            BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                String[] words = line.split(" ", 2);
                var record = new ProducerRecord<>(topic, HexFormat.of().parseHex(words[0]), new byte[0]);
                record.headers().add("planner-route", words[1].getBytes(UTF_8));
                try {
                    System.out.println(producer.send(record).get().partition());
                } catch (KafkaException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }

    private static void consume(String topic, Map<String, Object> config) throws IOException, InterruptedException {
        var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.subscribe(List.of(topic), new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                partitions.forEach(partition -> report("assigned", partition.partition(), 0));
                report("joined", 0, consumer.groupMetadata().generationId());
            }

            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
                partitions.forEach(partition -> report("revoked", partition.partition(), 0));
            }
        });
        while (System.in.available() == 0) {
            consumer.poll(Duration.ofMillis(200)).forEach(record -> report("read", record.partition(), record.offset()));
        }
        consumer.close();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().startsWith("planner-")) {
                thread.join();
            }
        }
        report("closed", 0, 0);
        consumer.close(); // It was reachable all along, so the collector did not end those threads.
    }

    private static void report(String kind, int partition, long number) {
        System.out.println(ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()) + " " + kind + " " + partition + " " + number);
    }
}
