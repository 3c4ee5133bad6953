package planner.kafka;

import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import java.util.Arrays;

/** Checked reads of the service's JSON. Each throws an unchecked exception for a bad value. */
final class Fields {
    private Fields() {}

    static void require(boolean condition, String fault) {
        if (!condition) {
            throw new IllegalArgumentException("the service's answer is unusable: " + fault);
        }
    }

    /** A missing array is empty. */
    static JsonArray array(JsonObject json, String name) {
        return json.get(name) == null ? new JsonArray() : json.get(name).asArray();
    }

    /** Returns an array of numbers from least up to but excluding limit. */
    static int[] numbers(JsonObject json, String name, int least, int limit) {
        int[] numbers = array(json, name).values().stream().mapToInt(JsonValue::asInt).toArray();
        require(Arrays.stream(numbers).allMatch(n -> n >= least && n < limit), name + " has a number out of range");
        return numbers;
    }
}
