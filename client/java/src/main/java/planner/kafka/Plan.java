package planner.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static planner.kafka.Fields.array;
import static planner.kafka.Fields.numbers;
import static planner.kafka.Fields.require;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An approved plan, as the service exports it for followers. */
final class Plan {
    /** The plan of a group that has none. */
    static final Plan EMPTY = new Plan(0, 0);

    final int version;
    final long digest;
    final List<Consumer> consumers = new ArrayList<>();
    final Map<String, Topic> topics = new HashMap<>();

    private Plan(int version, long digest) {
        this.version = version;
        this.digest = digest;
    }

    /** Throws an unchecked exception for anything but a whole plan of this group. */
    static Plan parse(byte[] body, String group) {
        JsonObject json = Json.parse(new String(body, UTF_8)).asObject();
        require(group.equals(json.getString("group", null)), "it is no plan of group " + group);
        Plan plan = new Plan(json.getInt("version", 0), Routes.fnv1a(body));
        array(json, "consumers").forEach(consumer -> plan.consumers.add(new Consumer(consumer.asObject())));
        array(json, "topics").forEach(topic ->
                plan.topics.put(topic.asObject().getString("name", ""), new Topic(topic.asObject(), plan.consumers.size())));
        require(plan.version > 0 && !plan.consumers.isEmpty() && !plan.topics.isEmpty(), "a plan needs a version, consumers and topics");
        require(plan.topics.values().stream().allMatch(topic -> topic.owners.length > 0 && topic.loads.length == topic.owners.length),
                "each partition needs an owner and a load");
        return plan;
    }

    /** One planned member. */
    static final class Consumer {
        final String id;
        /** The id of the consumer entry where this is one of its replicas, or else empty. */
        final String entry;
        final double weight;
        final Set<String> routes = new HashSet<>();

        Consumer(JsonObject json) {
            id = json.getString("id", "");
            entry = json.getString("entry", "");
            weight = json.getDouble("weight", 0);
            array(json, "routes").forEach(route -> routes.add(route.asString()));
            require(!id.isEmpty() && weight > 0 && Double.isFinite(weight), "a consumer needs an id and a positive weight");
        }
    }

    /** One planned topic. */
    static final class Topic {
        /** A topic that the plan lacks. */
        static final Topic UNPLANNED = new Topic(Json.object(), 0);
        private static final long MEAN_LOAD = 1000;

        final int[] owners;
        final int[] loads;
        /** The load of a partition that the plan lacks. */
        final long meanLoad;
        final Map<Integer, String> routeOf = new HashMap<>();
        final int copartition;

        Topic(JsonObject json, int consumers) {
            owners = numbers(json, "owners", 0, consumers);
            loads = numbers(json, "loads", 1, Integer.MAX_VALUE);
            meanLoad = loads.length == 0 ? MEAN_LOAD : Arrays.stream(loads).asLongStream().sum() / loads.length;
            Routes.parse(json, owners.length)
                    .forEach((route, partitions) -> Arrays.stream(partitions).forEach(p -> routeOf.put(p, route)));
            copartition = json.getInt("copartition", 0);
        }
    }
}
