package planner.kafka;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;

/**
 * A cooperative assignor that follows its group's approved plan.
 *
 * <p>Set {@code partition.assignment.strategy} to this class, {@code planner.url} and, where needed,
 * {@code planner.token} and {@code planner.cluster}. The plan knows a member by {@code planner.id}, or else
 * by its {@code group.instance.id}. The plan is fetched in the background: a rebalance never waits for the
 * service, and consumption goes on without it.
 */
public final class PlanAssignor implements ConsumerPartitionAssignor, Configurable {
    private Follower follower;
    /** Set where this assignor belongs to a trigger, and not to a real consumer. */
    private Trigger trigger;
    /** Whether this member computed the assignment of the generation that it last joined. */
    private volatile boolean balanced;
    /** What the leader sent with this member's last assignment. */
    private volatile UserData given = UserData.decode(null);

    /** Called by Kafka. */
    public PlanAssignor() {}

    /** Starts polling, and waits up to two seconds for the first plan. */
    @Override
    public void configure(Map<String, ?> configs) {
        if (configs.get(Trigger.PROPERTY) instanceof Trigger) {
            trigger = (Trigger) configs.get(Trigger.PROPERTY);
            follower = trigger.follower;
        } else {
            follower = new Follower(configs);
            follower.keepPolling(this).awaitFirst();
        }
    }

    @Override
    public String name() {
        return "planner";
    }

    /** Eager is for a rolling upgrade, while the consumer also lists an eager assignor. */
    @Override
    public List<RebalanceProtocol> supportedProtocols() {
        return List.of(RebalanceProtocol.COOPERATIVE, RebalanceProtocol.EAGER);
    }

    @Override
    public ByteBuffer subscriptionUserData(Set<String> topics) {
        if (trigger != null) {
            return new UserData("", null, 0, true).encode();
        }
        balanced = false;
        follower.keepPolling(this);
        follower.joining(topics);
        Plan plan = follower.plans.value();
        return new UserData(follower.id, plan, plan != null && plan.digest == given.planDigest ? given.seat : 0, false).encode();
    }

    @Override
    public GroupAssignment assign(Cluster cluster, GroupSubscription group) {
        balanced = true;
        List<Member> members = new ArrayList<>();
        Map<String, Integer> counts = new TreeMap<>();
        group.groupSubscription().forEach((key, subscription) -> {
            members.add(new Member(key, subscription));
            subscription.topics().forEach(topic -> counts.computeIfAbsent(topic, cluster::partitionCountForTopic));
        });
        Plan applied = Assignments.assign(follower.plans.value(), follower.plans.fault() == null, counts, members);
        String leader = trigger == null ? follower.instanceId : "";
        Map<String, Assignment> assignments = new HashMap<>();
        for (Member member : members) {
            assignments.put(member.key, new Assignment(member.assigned, new UserData(leader, applied, member.seat, false).encode()));
        }
        return new GroupAssignment(assignments);
    }

    @Override
    public void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {
        UserData leader = UserData.decode(assignment.userData());
        given = leader;
        if (trigger != null) {
            trigger.joined();
        } else if (balanced || !leader.id.isEmpty() && leader.id.equals(follower.instanceId)) {
            // A static leader that restarts is handed its old assignment, and stays leader without balancing.
            follower.leading(leader);
        }
    }
}
