package planner.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.header.Header;

/**
 * Lets a record name its route in the header {@value #NAME}. Kafka shows a partitioner no headers, so this
 * interceptor, which runs just before it on the same thread, passes the name on. List it last in
 * {@code interceptor.classes}.
 */
public final class RouteHeader implements ProducerInterceptor<Object, Object> {
    /** The header's name. Its value is the route's name in UTF-8. */
    public static final String NAME = "planner-route";

    private static final ThreadLocal<String> CURRENT = new ThreadLocal<>();

    /** Called by Kafka. */
    public RouteHeader() {}

    /** Returns the route of the record that this thread is sending, or null. */
    static String current() {
        return CURRENT.get();
    }

    @Override
    public ProducerRecord<Object, Object> onSend(ProducerRecord<Object, Object> record) {
        Header header = record.headers().lastHeader(NAME);
        CURRENT.set(header == null || header.value() == null ? null : new String(header.value(), UTF_8));
        return record;
    }

    @Override
    public void onAcknowledgement(RecordMetadata metadata, Exception exception) {}

    @Override
    public void configure(Map<String, ?> configs) {}

    @Override
    public void close() {}
}
