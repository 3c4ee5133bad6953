package planner.kafka;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/** One round of a cooperative rebalance. It does what assign in the Go follower does, where the rules are written out. */
final class Assignments {
    private Assignments() {}

    /**
     * Fills each member's assigned partitions, and returns the plan that it followed, or null.
     *
     * @param plan the leader's plan, or null
     * @param fresh whether the latest poll of the service succeeded
     */
    static Plan assign(Plan plan, boolean fresh, Map<String, Integer> counts, List<Member> group) {
        List<Member> members = new ArrayList<>(group);
        members.removeIf(member -> member.topics.isEmpty());
        members.sort(Comparator.<Member, String>comparing(member -> member.name).thenComparing(member -> member.key));
        Plan held = plan == null ? Plan.EMPTY : plan;
        int newest = members.stream().mapToInt(member -> member.version).max().orElse(0);
        if (!fresh && held.version < newest) {
            // What the members own is the best copy of the newer plan.
            round(Plan.EMPTY, counts, members, false);
            if (members.stream().noneMatch(member -> member.version < newest && member.load == 0)) {
                return null;
            }
        }
        round(held, counts, members, true);
        return plan;
    }

    private static void round(Plan plan, Map<String, Integer> counts, List<Member> members, boolean mayMove) {
        List<Partition> partitions = partitions(plan, counts, members);
        Member[] seated = Seats.fill(plan, partitions, members);
        List<Partition> rest = new ArrayList<>();
        for (Partition partition : partitions) {
            Member planned = partition.seat < 0 ? null : seated[partition.seat];
            if (planned != null && planned.topics.contains(partition.topic)) {
                partition.owner = planned;
                planned.load += partition.load;
            } else {
                rest.add(partition);
            }
        }
        Spread.spread(rest, members, mayMove);
        for (Partition partition : partitions) {
            if (partition.owner != null && (!partition.claimed || partition.holder == partition.owner)) {
                partition.owner.assigned.add(new TopicPartition(partition.topic, partition.number));
            }
        }
    }

    /** Returns the live partitions by topic and number, with what the plan and the members say of them. */
    private static List<Partition> partitions(Plan plan, Map<String, Integer> counts, List<Member> members) {
        Map<TopicPartition, Partition> all = new LinkedHashMap<>();
        new TreeMap<>(counts).forEach((topic, count) -> {
            Plan.Topic planned = plan.topics.getOrDefault(topic, Plan.Topic.UNPLANNED);
            for (int number = 0; number < count; number++) {
                all.put(new TopicPartition(topic, number), new Partition(topic, number, planned));
            }
        });
        for (Member member : members) {
            member.load = 0;
            member.assigned.clear();
            member.owned.stream().filter(all::containsKey).forEach(owned -> all.get(owned).claim(member));
        }
        return new ArrayList<>(all.values());
    }
}
