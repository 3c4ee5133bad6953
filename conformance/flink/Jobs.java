import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Runs a MiniCluster, and jobs in it that note which subtask reads each record. It prints its REST address, and
 * then answers each line of standard input with one line.
 */
public class Jobs {
    /** The first offset seen since the last "forget", by "subtask topic partition". */
    private static final Map<String, String> SEEN = new ConcurrentHashMap<>();

    /** The arguments are Flink options, as name=value. */
    public static void main(String[] args) throws Exception {
        new Jobs().serve(args);
    }

    final void serve(String[] args) throws Exception {
        Map<String, String> options = new HashMap<>();
        for (String option : args) {
            String[] parts = option.split("=", 2);
            options.put(parts[0], parts[1]);
        }
        MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(Configuration.fromMap(options))
                .setNumTaskManagers(2)
                .setNumSlotsPerTaskManager(6)
                .build());
        cluster.start();
        System.out.println(cluster.getRestAddress().get());
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            try {
                System.out.println(answer(cluster, line.split("\t", -1)));
            } catch (Exception e) {
                e.printStackTrace();
                System.out.println("failed");
            }
        }
        cluster.close();
    }

    private String answer(MiniCluster cluster, String[] words) throws Exception {
        switch (words[0]) {
            case "start":
                JobGraph job = job(words[1], words[2], words[3], Integer.parseInt(words[4]), List.of(words[5].split(",")), words[6]);
                if (!words[7].isEmpty()) {
                    job.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(words[7]));
                }
                return cluster.submitJob(job).get().getJobID().toString();
            case "savepoint":
                // Not stopWithSavepoint, after which the legacy consumer's state can be empty.
                return cluster.triggerSavepoint(JobID.fromHexString(words[1]), words[2], false, SavepointFormatType.CANONICAL).get();
            case "cancel":
                cluster.cancelJob(JobID.fromHexString(words[1])).get();
                cluster.requestJobResult(JobID.fromHexString(words[1])).get();
                return "ok";
            case "forget":
                SEEN.clear();
                return "ok";
            case "seen":
                return SEEN.entrySet().stream().map(e -> e.getKey() + " " + e.getValue()).collect(Collectors.joining(","));
            default:
                throw new IllegalArgumentException("unknown command " + words[0]);
        }
    }

    private JobGraph job(String name, String broker, String source, int parallelism, List<String> topics, String discoveryMillis) {
        Properties properties = new Properties();
        properties.setProperty("bootstrap.servers", broker);
        properties.setProperty("group.id", name);
        properties.setProperty("auto.offset.reset", "earliest");
        properties.setProperty("fetch.max.wait.ms", "100");
        properties.setProperty("partition.discovery.interval.ms", discoveryMillis);
        properties.setProperty("flink.partition-discovery.interval-millis", discoveryMillis);

        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        env.setParallelism(parallelism);
        env.enableCheckpointing(500);
        source(env, source, topics, properties).uid("source").map(new Note()).sinkTo(new DiscardingSink<>());
        var graph = env.getStreamGraph();
        graph.setJobName(name);
        return graph.getJobGraph();
    }

    DataStreamSource<String> source(StreamExecutionEnvironment env, String source, List<String> topics, Properties properties) {
        if (!source.equals("KafkaSource")) {
            throw new IllegalArgumentException("this connector has no " + source);
        }
        KafkaSource<String> kafka = KafkaSource.<String>builder()
                .setProperties(properties)
                .setTopics(topics)
                .setDeserializer(new Origin())
                .build();
        // The name has each character that metric ids escape.
        return env.fromSource(kafka, WatermarkStrategy.noWatermarks(), "Kafka (a.b, c)");
    }

    static String origin(ConsumerRecord<byte[], byte[]> record) {
        return record.topic() + " " + record.partition() + "@" + record.offset();
    }

    private static final class Origin implements KafkaRecordDeserializationSchema<String> {
        private static final long serialVersionUID = 1L;

        @Override
        public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<String> out) {
            out.collect(origin(record));
        }

        @Override
        public TypeInformation<String> getProducedType() {
            return Types.STRING;
        }
    }

    /** Chained to the source, so that it runs in the subtask that read the record. */
    private static final class Note extends RichMapFunction<String, String> {
        private static final long serialVersionUID = 1L;

        @Override
        public String map(String origin) {
            String[] parts = origin.split("@");
            SEEN.putIfAbsent(getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() + " " + parts[0], parts[1]);
            return origin;
        }
    }
}
