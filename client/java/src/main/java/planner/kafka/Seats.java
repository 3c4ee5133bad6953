package planner.kafka;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Matches live members to planned consumers, as seat in the Go follower does. */
final class Seats {
    private final List<Member> members;
    private final Member[] seated;
    /** Pairs of a member's index and a consumer's: the last seats, and then by how many of its partitions the member holds. */
    private final List<List<Integer>> fits;

    private Seats(Plan plan, List<Partition> partitions, List<Member> members) {
        this.members = members;
        seated = new Member[plan.consumers.size()];
        Map<Member, Integer> index = new HashMap<>();
        members.forEach(member -> index.put(member, index.size()));
        Map<List<Integer>, Integer> held = new HashMap<>();
        for (Partition partition : partitions) {
            if (partition.holder != null && partition.seat >= 0) {
                held.merge(List.of(index.get(partition.holder), partition.seat), 1, Integer::sum);
            }
        }
        held.replaceAll((fit, count) -> {
            Member member = members.get(fit.get(0));
            return member.version == plan.version && member.lastSeat == fit.get(1) + 1 ? count + partitions.size() : count;
        });
        fits = new ArrayList<>(held.keySet());
        fits.sort(Comparator.<List<Integer>>comparingInt(fit -> -held.get(fit))
                .thenComparing(fit -> fit.get(0)).thenComparing(fit -> fit.get(1)));
    }

    /** Returns the member, or null, that takes the place of each consumer, and gives every member its weight and routes. */
    static Member[] fill(Plan plan, List<Partition> partitions, List<Member> members) {
        List<Plan.Consumer> consumers = plan.consumers;
        Map<String, List<Integer>> byId = new HashMap<>();
        Map<String, List<Integer>> byEntry = new HashMap<>();
        for (int seat = 0; seat < consumers.size(); seat++) {
            byId.put(consumers.get(seat).id, List.of(seat));
            byEntry.computeIfAbsent(consumers.get(seat).entry, entry -> new ArrayList<>()).add(seat);
        }
        byEntry.remove("");
        double lightest = consumers.stream().mapToDouble(consumer -> consumer.weight).min().orElse(1);
        List<List<Integer>> named = new ArrayList<>();
        List<List<Integer>> replicas = new ArrayList<>();
        for (Member member : members) {
            List<Integer> own = byId.getOrDefault(member.name, List.of());
            String entry = byEntry.containsKey(member.name) ? member.name : member.name.replaceFirst("-[0-9]+$", "");
            List<Integer> seats = own.isEmpty() ? byEntry.getOrDefault(entry, List.of()) : own;
            named.add(own);
            replicas.add(own.isEmpty() ? seats : List.of());
            member.weight = seats.isEmpty() ? lightest : consumers.get(seats.get(0)).weight;
            member.routes = seats.isEmpty() ? Set.of() : consumers.get(seats.get(0)).routes;
        }
        Seats seats = new Seats(plan, partitions, members);
        seats.fill(named);
        seats.fill(replicas);
        return seats.seated;
    }

    /** Gives members one each of the seats that they may take: by fit, and then in order. */
    private void fill(List<List<Integer>> allowed) {
        fits.forEach(fit -> take(allowed, fit.get(0), fit.get(1)));
        for (int i = 0; i < members.size(); i++) {
            int member = i;
            allowed.get(member).stream().filter(seat -> seated[seat] == null).findFirst().ifPresent(seat -> take(allowed, member, seat));
        }
    }

    private void take(List<List<Integer>> allowed, int member, int seat) {
        if (seated[seat] == null && Collections.binarySearch(allowed.get(member), seat) >= 0) {
            seated[seat] = members.get(member);
            seated[seat].seat = seat + 1;
            allowed.set(member, List.of());
        }
    }
}
