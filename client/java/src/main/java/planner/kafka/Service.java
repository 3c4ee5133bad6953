package planner.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.NO_DEFAULT_VALUE;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.common.config.ConfigDef.Type;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;

/** Where the planner is, from a client's properties. */
final class Service {
    private static final int TIMEOUT_MS = 5000;
    private static final ConfigDef PROPERTIES = new ConfigDef()
            .define("planner.url", Type.STRING, NO_DEFAULT_VALUE, HIGH, "The service's address.")
            .define("planner.token", Type.PASSWORD, "", HIGH, "A bearer token that may read.")
            .define("planner.cluster", Type.STRING, "default", HIGH, "The service's name for the Kafka cluster.")
            .define("planner.poll.interval.ms", Type.LONG, 2000L, Range.atLeast(10), HIGH, "The time between polls.");

    final long intervalMs;
    private final String base;
    private final String token;

    Service(Map<String, ?> configs) {
        Map<String, Object> values = PROPERTIES.parse(configs);
        String url = String.valueOf(values.get("planner.url"));
        if (!url.matches("https?://[^/?#\\s]+(/[^?#\\s]*)?")) {
            throw new ConfigException("planner.url must have the form http://host:port or https://host:port");
        }
        base = url.replaceAll("/+$", "") + "/v1/clusters/" + segment((String) values.get("planner.cluster"));
        token = values.get("planner.token") == null ? "" : ((Password) values.get("planner.token")).value();
        if (!token.matches("\\p{Print}*")) {
            throw new ConfigException("planner.token must be one line of ASCII text");
        }
        intervalMs = (Long) values.get("planner.poll.interval.ms");
    }

    /** Returns a property as text, or the empty string. */
    static String text(Map<String, ?> configs, String name) {
        Object value = configs.get(name);
        return value == null ? "" : value.toString().trim();
    }

    /** Returns a property that Kafka allows to be a list or comma-separated text. */
    static List<?> list(Map<String, ?> configs, String name) {
        return configs.get(name) == null ? List.of() : (List<?>) ConfigDef.parseType(name, configs.get(name), Type.LIST);
    }

    /** Escapes a name for use in a path. */
    static String segment(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    /** Prepares a GET of a path beneath the cluster. */
    HttpURLConnection request(String path) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) URI.create(base + path).toURL().openConnection();
        connection.setConnectTimeout(TIMEOUT_MS);
        connection.setReadTimeout(TIMEOUT_MS);
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Accept", "application/json");
        if (!token.isEmpty()) {
            connection.setRequestProperty("Authorization", "Bearer " + token);
        }
        return connection;
    }
}
