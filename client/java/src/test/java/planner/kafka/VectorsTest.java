package planner.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** The vectors that the Go follower is tested with too. */
class VectorsTest {
    static JsonValue read(String name) throws IOException {
        try (InputStream in = VectorsTest.class.getResourceAsStream("/" + name)) {
            return Json.parse(new String(in.readAllBytes(), UTF_8));
        }
    }

    @Test
    void assignments() throws IOException {
        JsonObject file = read("assignments.json").asObject();
        for (JsonValue value : file.get("cases").asArray()) {
            JsonObject test = value.asObject();
            JsonValue planned = file.get("plans").asObject().get(test.getString("plan", ""));
            Plan plan = planned == null ? null : Plan.parse(planned.toString().getBytes(UTF_8), "g");
            Map<String, Integer> counts = new HashMap<>();
            test.get("topics").asObject().forEach(topic -> counts.put(topic.getName(), topic.getValue().asInt()));
            JsonArray rounds = test.get("rounds").asArray();
            // One more round must change nothing.
            for (JsonValue round : rounds.add(rounds.get(rounds.size() - 1))) {
                List<Member> members = new ArrayList<>();
                test.get("members").asArray().forEach(member -> members.add(member(member.asObject(), counts)));
                Assignments.assign(plan, !test.getBoolean("cut_off", false), counts, members);
                for (int i = 0; i < members.size(); i++) {
                    JsonValue want = Optional.ofNullable(round.asObject().get(members.get(i).key)).orElse(Json.object());
                    assertEquals(partitions(want), members.get(i).assigned, test.get("name") + ", " + members.get(i).key);
                    test.get("members").asArray().get(i).asObject().set("owned", want).set("generation", 100).set("seat", members.get(i).seat);
                }
            }
        }
    }

    private static Member member(JsonObject json, Map<String, Integer> counts) {
        String key = json.getString("key", null);
        Optional<String> instance = Optional.ofNullable(json.getString("instance", null));
        List<String> topics = new ArrayList<>(json.get("topics") == null ? counts.keySet() : List.of());
        Fields.array(json, "topics").forEach(topic -> topics.add(topic.asString()));
        String id = json.getString("name", instance.isPresent() ? "" : key);
        ByteBuffer said = new UserData(id, json.getInt("version", 0), 0, json.getInt("seat", 0), json.getBoolean("trigger", false)).encode();
        List<TopicPartition> owned = json.get("owned") == null ? List.of() : partitions(json.get("owned"));
        Subscription subscription = new Subscription(topics, said, owned, json.getInt("generation", 0), Optional.empty());
        subscription.setGroupInstanceId(instance);
        return new Member(key, subscription);
    }

    private static List<TopicPartition> partitions(JsonValue byTopic) {
        List<TopicPartition> partitions = new ArrayList<>();
        byTopic.asObject().forEach(topic ->
                topic.getValue().asArray().forEach(number -> partitions.add(new TopicPartition(topic.getName(), number.asInt()))));
        return partitions;
    }

    @Test
    void keys() throws IOException {
        for (JsonValue value : read("keys.json").asArray()) {
            JsonObject test = value.asObject();
            int got = Routes.pick(test.getString("key", null).getBytes(UTF_8), Fields.numbers(test, "partitions", 0, Integer.MAX_VALUE));
            assertEquals(test.getInt("want", -1), got, test.toString());
        }
    }

    @Test
    void userData() throws IOException {
        for (JsonValue value : read("user_data.json").asArray()) {
            JsonObject test = value.asObject();
            ByteBuffer want = ByteBuffer.wrap(new BigInteger(test.getString("hex", null), 16).toByteArray());
            UserData said = new UserData(test.getString("id", null), test.getInt("version", -1),
                    test.getLong("digest", -1), test.getInt("seat", -1), test.getBoolean("trigger", false));
            assertEquals(want, said.encode());
            assertEquals(want, UserData.decode(want).encode());
            assertEquals(new UserData("", null, 0, false).encode(), UserData.decode(want.limit(want.limit() - 1)).encode());
        }
    }

    @Test
    void nonsense() throws IOException {
        JsonObject file = read("nonsense.json").asObject();
        file.get("plans").asArray().forEach(body ->
                assertThrows(RuntimeException.class, () -> Plan.parse(body.asString().getBytes(UTF_8), "g"), body.asString()));
        file.get("topics").asArray().forEach(body ->
                assertThrows(RuntimeException.class, () -> Routes.parse(body.asString().getBytes(UTF_8), "t"), body.asString()));
    }
}
