import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupAssignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.clients.consumer.StickyAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

/** Calls a classic assignor as the leader of a group does. */
final class ClientSide implements Assignors.Call {
    private static final int GENERATION = 7;

    private final Assignors.Group group;
    private final Cluster cluster;
    private final Map<String, Subscription> subscriptions = new HashMap<>();
    private GroupAssignment result;

    ClientSide(Assignors.Group group) {
        this.group = group;
        this.cluster = cluster(group.topics());
        List<String> allTopics = group.topicNames();
        for (Assignors.Member member : group.members()) {
            subscriptions.put(member.id(), subscription(member, member.topics() == null ? allTopics : member.topics()));
        }
    }

    private ConsumerPartitionAssignor newAssignor() {
        return switch (group.strategy()) {
            case "range" -> new RangeAssignor();
            case "roundrobin" -> new RoundRobinAssignor();
            case "sticky" -> new StickyAssignor();
            case "cooperative-sticky" -> new CooperativeStickyAssignor();
            default -> throw new IllegalArgumentException("no assignor for " + group.strategy());
        };
    }

    /** One broker in each rack, and one without a rack for the topics that name none. */
    private static Cluster cluster(List<Assignors.Topic> topics) {
        Map<String, Node> brokers = new HashMap<>();
        List<PartitionInfo> partitions = new ArrayList<>();
        for (Assignors.Topic topic : topics) {
            for (int n = 0; n < topic.partitions(); n++) {
                Node[] replicas = (topic.racks() == null ? List.of("") : topic.racks().get(n)).stream()
                        .map(rack -> brokers.computeIfAbsent(rack, r -> new Node(brokers.size(), "", 0, r.isEmpty() ? null : r)))
                        .toArray(Node[]::new);
                partitions.add(new PartitionInfo(topic.name(), n, replicas[0], replicas, replicas));
            }
        }
        return new Cluster("cluster", brokers.values(), partitions, Set.of(), Set.of());
    }

    @SuppressWarnings("removal") // Nothing else makes the metadata that onAssignment takes.
    private Subscription subscription(Assignors.Member member, List<String> topics) {
        List<TopicPartition> owned = new ArrayList<>();
        member.owned().forEach((topic, numbers) -> numbers.forEach(n -> owned.add(new TopicPartition(topic, n))));
        Optional<String> instance = Optional.of(member.instance()).filter(id -> !id.isEmpty());
        int generation = owned.isEmpty() ? -1 : GENERATION;
        ConsumerPartitionAssignor own = newAssignor();
        if (!owned.isEmpty()) {
            own.onAssignment(new Assignment(owned), new ConsumerGroupMetadata("group", generation, member.id(), instance));
        }
        ByteBuffer userData = own.subscriptionUserData(Set.of());
        Optional<String> rack = Optional.of(member.rack()).filter(name -> !name.isEmpty());
        Subscription subscription = new Subscription(topics, userData, member.eager() ? List.of() : owned, generation, rack);
        subscription.setGroupInstanceId(instance);
        return subscription;
    }

    @Override
    public void run() {
        subscriptions.values().stream().map(Subscription::userData).filter(data -> data != null).forEach(ByteBuffer::rewind);
        result = newAssignor().assign(cluster, new GroupSubscription(subscriptions));
    }

    @Override
    public Map<String, Map<String, Collection<Integer>>> plan() {
        Map<String, Map<String, Collection<Integer>>> plan = new HashMap<>();
        for (Assignors.Member member : group.members()) {
            Map<String, Collection<Integer>> topics = new HashMap<>();
            for (TopicPartition p : result.groupAssignment().get(member.id()).partitions()) {
                topics.computeIfAbsent(p.topic(), topic -> new ArrayList<>()).add(p.partition());
            }
            plan.put(member.name(), topics);
        }
        return plan;
    }
}
