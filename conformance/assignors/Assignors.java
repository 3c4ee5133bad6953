import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Prints Kafka's version, and then answers each line of JSON with one round of a real assignor, or with its time. */
public final class Assignors {
    record Topic(String name, int partitions, List<List<String>> racks) {}

    record Member(
            String name, String id, String instance, String rack, List<String> topics, boolean eager,
            Map<String, List<Integer>> owned) {}

    record Group(String strategy, List<Topic> topics, List<Member> members, long seed) {
        List<String> topicNames() {
            return topics.stream().map(Topic::name).toList();
        }
    }

    record Request(Group group, long warmUpNanos) {}

    record Reply(Map<String, Map<String, Collection<Integer>>> plan, long nanos, String error) {}

    /** An assignor with its inputs built. */
    interface Call {
        void run();

        /** The last run's partitions, by member name and topic. */
        Map<String, Map<String, Collection<Integer>>> plan();
    }

    private Assignors() {}

    public static void main(String[] args) throws IOException {
        ObjectMapper json = new ObjectMapper();
        System.out.println(json.writeValueAsString(kafkaVersion()));
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            System.out.println(json.writeValueAsString(answer(json.readValue(line, Request.class))));
        }
    }

    private static String kafkaVersion() throws IOException {
        try (InputStream in = Assignors.class.getResourceAsStream("/kafka/kafka-version.properties")) {
            Properties properties = new Properties();
            properties.load(in);
            return properties.getProperty("version");
        }
    }

    private static Reply answer(Request request) {
        Group group = request.group();
        try {
            Call call = ServerSide.runs(group.strategy()) ? new ServerSide(group) : new ClientSide(group);
            if (request.warmUpNanos() > 0) {
                return new Reply(null, medianNanos(call, request.warmUpNanos()), null);
            }
            call.run();
            return new Reply(call.plan(), 0, null);
        } catch (RuntimeException e) {
            return new Reply(null, 0, e.toString());
        }
    }

    /** Warms up, and then times a quarter as many calls as that made, from 3 to 51. */
    private static long medianNanos(Call call, long warmUpNanos) {
        System.gc();
        int calls = 0;
        for (long start = System.nanoTime(); System.nanoTime() - start < warmUpNanos; calls++) {
            call.run();
        }
        long[] times = new long[Math.max(3, Math.min(calls / 4, 51))];
        for (int i = 0; i < times.length; i++) {
            long start = System.nanoTime();
            call.run();
            times[i] = System.nanoTime() - start;
        }
        Arrays.sort(times);
        return times[times.length / 2];
    }
}
