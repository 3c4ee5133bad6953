import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupAssignment;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.MemberAssignment;
import org.apache.kafka.coordinator.group.api.assignor.MemberSubscription;
import org.apache.kafka.coordinator.group.api.assignor.PartitionAssignor;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;
import org.apache.kafka.coordinator.group.assignor.RangeAssignor;
import org.apache.kafka.coordinator.group.assignor.UniformAssignor;

/** Calls a KIP-848 assignor as the group coordinator does. */
final class ServerSide implements Assignors.Call, GroupSpec, SubscribedTopicDescriber {
    private record Spec(
            Optional<String> rackId, Optional<String> instanceId, Set<Uuid> subscribedTopicIds,
            Map<Uuid, Set<Integer>> partitions) implements MemberSubscription, MemberAssignment {}

    private final Assignors.Group group;
    private final PartitionAssignor assignor;
    private final Map<String, Uuid> topicIds = new HashMap<>();
    private final Map<Uuid, Assignors.Topic> topics = new HashMap<>();
    private final Map<Uuid, BitSet> assigned = new HashMap<>();
    private final Map<String, Spec> members = new HashMap<>();
    private final SubscriptionType type;
    private GroupAssignment result;

    static boolean runs(String strategy) {
        return strategy.equals("uniform") || strategy.equals("server-range");
    }

    ServerSide(Assignors.Group group) {
        this.group = group;
        this.assignor = group.strategy().equals("uniform") ? new UniformAssignor() : new RangeAssignor();
        Random random = new Random(group.seed());
        for (Assignors.Topic topic : group.topics()) {
            Uuid id = new Uuid(random.nextLong(), random.nextLong());
            topicIds.put(topic.name(), id);
            topics.put(id, topic);
            assigned.put(id, new BitSet());
        }
        Set<Uuid> all = idsOf(group.topicNames());
        for (Assignors.Member member : group.members()) {
            members.put(member.id(), spec(member, member.topics() == null ? all : idsOf(member.topics())));
        }
        Set<Uuid> first = members.values().iterator().next().subscribedTopicIds();
        boolean equal = members.values().stream().allMatch(member -> member.subscribedTopicIds().equals(first));
        this.type = equal ? SubscriptionType.HOMOGENEOUS : SubscriptionType.HETEROGENEOUS;
    }

    private Set<Uuid> idsOf(List<String> names) {
        return names.stream().map(topicIds::get).collect(Collectors.toSet());
    }

    private Spec spec(Assignors.Member member, Set<Uuid> subscribed) {
        Map<Uuid, Set<Integer>> owned = new HashMap<>();
        member.owned().forEach((topic, numbers) -> {
            owned.put(topicIds.get(topic), new HashSet<>(numbers));
            numbers.forEach(assigned.get(topicIds.get(topic))::set);
        });
        return new Spec(
                Optional.of(member.rack()).filter(name -> !name.isEmpty()),
                Optional.of(member.instance()).filter(id -> !id.isEmpty()),
                subscribed,
                Collections.unmodifiableMap(owned));
    }

    @Override
    public void run() {
        result = assignor.assign(this, this);
    }

    @Override
    public Map<String, Map<String, Collection<Integer>>> plan() {
        Map<String, Map<String, Collection<Integer>>> plan = new HashMap<>();
        for (Assignors.Member member : group.members()) {
            Map<String, Collection<Integer>> owned = new HashMap<>();
            result.members().get(member.id()).partitions().forEach((id, numbers) -> owned.put(topics.get(id).name(), numbers));
            plan.put(member.name(), owned);
        }
        return plan;
    }

    @Override
    public Collection<String> memberIds() {
        return members.keySet();
    }

    @Override
    public SubscriptionType subscriptionType() {
        return type;
    }

    @Override
    public boolean isPartitionAssigned(Uuid topicId, int partition) {
        return assigned.get(topicId).get(partition);
    }

    // Not marked as an override, because the first 4.x releases lack it.
    public boolean isPartitionAssignable(Uuid topicId, int partition) {
        return true;
    }

    @Override
    public MemberSubscription memberSubscription(String memberId) {
        return members.get(memberId);
    }

    @Override
    public MemberAssignment memberAssignment(String memberId) {
        return members.get(memberId);
    }

    @Override
    public int numPartitions(Uuid topicId) {
        return topics.get(topicId).partitions();
    }

    @Override
    public Set<String> racksForPartition(Uuid topicId, int partition) {
        List<List<String>> racks = topics.get(topicId).racks();
        return racks == null ? Set.of() : Set.copyOf(racks.get(partition));
    }
}
