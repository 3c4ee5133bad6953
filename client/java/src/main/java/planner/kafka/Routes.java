package planner.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static planner.kafka.Fields.require;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** A topic's routes, and the way of a key to a partition. */
final class Routes {
    private Routes() {}

    /** Returns each route's partitions from a stored topic, or throws an unchecked exception. */
    static Map<String, int[]> parse(byte[] body, String topic) {
        JsonObject json = Json.parse(new String(body, UTF_8)).asObject();
        Map<String, int[]> routes = parse(json, json.getInt("partitions", 0));
        require(topic.equals(json.getString("name", null)) && !routes.isEmpty(), "it has no routes of topic " + topic);
        return routes;
    }

    static Map<String, int[]> parse(JsonObject topic, int count) {
        Map<String, int[]> routes = new HashMap<>();
        Set<Integer> taken = new HashSet<>();
        for (JsonValue route : Fields.array(topic, "routes")) {
            int[] partitions = Fields.numbers(route.asObject(), "partitions", 0, count);
            require(partitions.length > 0 && Arrays.stream(partitions).allMatch(taken::add), "a route needs partitions of its own");
            routes.put(route.asObject().getString("name", ""), partitions);
        }
        return routes;
    }

    /** Returns the one of a route's partitions that gets a key, by the rendezvous hashing of Go's routing.Pick. */
    static int pick(byte[] key, int[] partitions) {
        long seed = fnv1a(key);
        int best = partitions[0];
        long highest = 0;
        for (int partition : partitions) {
            long score = seed + (partition + 1L) * 0x9e3779b97f4a7c15L;
            score = (score ^ score >>> 30) * 0xbf58476d1ce4e5b9L;
            score = (score ^ score >>> 27) * 0x94d049bb133111ebL;
            score ^= score >>> 31;
            if (Long.compareUnsigned(score, highest) > 0) {
                best = partition;
                highest = score;
            }
        }
        return best;
    }

    static long fnv1a(byte[] bytes) {
        long hash = 0xcbf29ce484222325L;
        for (byte b : bytes) {
            hash = (hash ^ (b & 0xff)) * 0x100000001b3L;
        }
        return hash;
    }
}
