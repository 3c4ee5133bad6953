package planner.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PollingTest {
    private final AtomicInteger polls = new AtomicInteger();
    private final AtomicInteger notModified = new AtomicInteger();
    private final Map<String, Object> configs = new HashMap<>();
    private volatile String uri = "";
    private volatile String body = "";
    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.createContext("/", this::answer);
        server.start();
        configs.putAll(Map.of("planner.url", "http://127.0.0.1:" + server.getAddress().getPort() + "/",
                "planner.token", "secret", "planner.poll.interval.ms", "20", "planner.id", "big"));
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String text = body;
        String etag = "\"" + text.hashCode() + "\"";
        exchange.getResponseHeaders().set("ETag", etag);
        if (!uri.equals(exchange.getRequestURI().toString())
                || !"Bearer secret".equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            exchange.sendResponseHeaders(404, -1);
        } else if (etag.equals(exchange.getRequestHeaders().getFirst("If-None-Match"))) {
            notModified.incrementAndGet();
            exchange.sendResponseHeaders(304, -1);
        } else {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(text.getBytes(UTF_8));
        }
        exchange.close();
        polls.incrementAndGet();
    }

    private static void await(BooleanSupplier done) throws InterruptedException {
        while (!done.getAsBoolean()) {
            Thread.sleep(10);
        }
    }

    private void serve(String text) throws InterruptedException {
        body = text;
        int from = polls.get();
        await(() -> polls.get() > from + 3);
    }

    private static List<Thread> threads(String name) {
        return Thread.getAllStackTraces().keySet().stream().filter(thread -> thread.getName().equals(name)).collect(Collectors.toList());
    }

    @Test
    void assignorKeepsTheLastPlanAndItsThreadEndsWithIt() throws Exception {
        uri = "/v1/clusters/default/groups/dc%201%2Fg/plans/approved/follow";
        configs.put("group.id", "dc 1/g");
        PlanAssignor assignor = new PlanAssignor();
        assignor.configure(configs);
        assertEquals(0, UserData.decode(assignor.subscriptionUserData(Set.of("t"))).planVersion);
        var plans = VectorsTest.read("assignments.json").asObject().get("plans").asObject();
        serve(plans.get("tiers").asObject().set("group", "dc 1/g").toString());
        serve("<html>");
        assertEquals(2, UserData.decode(assignor.subscriptionUserData(Set.of("t"))).planVersion);
        assertTrue(notModified.get() > 0);

        assignor = null;
        await(() -> {
            System.gc();
            return threads("planner-plan-dc 1/g").isEmpty();
        });
    }

    @Test
    void closingAConsumerEndsItsThreadAndNoOther() throws Exception {
        try (ServerSocket silentBroker = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            configs.putAll(Map.of("bootstrap.servers", "127.0.0.1:" + silentBroker.getLocalPort(),
                    "partition.assignment.strategy", PlanAssignor.class.getName()));
            KafkaConsumer<String, String> alone = consumer("alone", "host:1");
            KafkaConsumer<String, String> first = consumer("first", "shared");
            KafkaConsumer<String, String> second = consumer("second", "shared");
            first.close();
            alone.close();
            await(() -> threads("planner-plan-alone").isEmpty());
            serve("");
            assertTrue(threads("planner-plan-second").get(0).isDaemon());
            second.close();
            alone.close(); // It was reachable all along, so the collector did not end its thread.
        }
    }

    private KafkaConsumer<String, String> consumer(String group, String clientId) {
        configs.putAll(Map.of("group.id", group, "client.id", clientId));
        return new KafkaConsumer<>(configs, new StringDeserializer(), new StringDeserializer());
    }

    @Test
    void partitionerNeverGuesses() throws Exception {
        configs.putAll(Map.of("planner.topics", "t", "planner.route", "low", "interceptor.classes", List.of(RouteHeader.class)));
        try (RoutePartitioner partitioner = new RoutePartitioner()) {
            partitioner.configure(configs);
            serve("");
            String fault = assertThrows(KafkaException.class, () -> send(partitioner, "high")).getMessage();
            assertTrue(fault.contains("never been fetched") && fault.contains("404"), fault);

            uri = "/v1/clusters/default/topics/t";
            serve("{'name':'t','partitions':2,'routes':[{'name':'high','partitions':[0]},{'name':'low','partitions':[1]}]}"
                    .replace('\'', '"'));
            serve("{}");
            assertEquals(0, send(partitioner, "high"));
            assertEquals(1, send(partitioner, null));
            assertTrue(assertThrows(KafkaException.class, () -> send(partitioner, "mid")).getMessage().contains("no route \"mid\""));
        }
        await(() -> threads("planner-routes").isEmpty());
    }

    private static int send(RoutePartitioner partitioner, String route) {
        ProducerRecord<Object, Object> record = new ProducerRecord<>("t", "value");
        if (route != null) {
            record.headers().add(RouteHeader.NAME, route.getBytes(UTF_8));
        }
        new RouteHeader().onSend(record);
        return partitioner.partition("t", null, null, null, null, Cluster.empty());
    }

    @Test
    void aMissingAddressIsRefused() {
        String fault = assertThrows(ConfigException.class, () -> new PlanAssignor().configure(Map.of())).getMessage();
        assertTrue(fault.contains("planner.url"), fault);
        assertThrows(ConfigException.class, () -> new PlanAssignor().configure(Map.of("planner.url", "planner:8080")));
    }
}
