import java.util.List;
import java.util.Properties;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Adds FlinkKafkaConsumer, which connectors from 4.0 lack. */
@SuppressWarnings("deprecation")
public final class LegacyJobs extends Jobs {
    public static void main(String[] args) throws Exception {
        new LegacyJobs().serve(args);
    }

    @Override
    DataStreamSource<String> source(StreamExecutionEnvironment env, String source, List<String> topics, Properties properties) {
        if (!source.equals("FlinkKafkaConsumer")) {
            return super.source(env, source, topics, properties);
        }
        var consumer = new org.apache.flink.streaming.connectors.kafka.FlinkKafkaConsumer<>(topics, new Origin(), properties);
        return env.addSource(consumer.setStartFromEarliest(), "Legacy");
    }

    private static final class Origin implements org.apache.flink.streaming.connectors.kafka.KafkaDeserializationSchema<String> {
        private static final long serialVersionUID = 1L;

        @Override
        public String deserialize(ConsumerRecord<byte[], byte[]> record) {
            return origin(record);
        }

        @Override
        public boolean isEndOfStream(String origin) {
            return false;
        }

        @Override
        public TypeInformation<String> getProducedType() {
            return Types.STRING;
        }
    }
}
