package planner.kafka;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Places the partitions that no planned member takes, as spread in the Go follower does. */
final class Spread {
    private static final int MAX_PASSES = 8;
    private static final Comparator<Unit> HEAVIEST = Comparator.comparingLong(unit -> -unit.load);

    private Spread() {}

    /**
     * A partition stays with a reader that holds it, and the others go to the reader with the most room. If
     * it may, it then moves partitions from the busiest members while that helps.
     */
    static void spread(List<Partition> partitions, List<Member> members, boolean mayMove) {
        List<Unit> units = bundle(partitions, members);
        units.sort(HEAVIEST);
        for (Unit unit : units) {
            unit.partitions.stream().filter(partition -> unit.readers.contains(partition.holder)).findFirst()
                    .ifPresent(partition -> unit.give(partition.holder));
        }
        for (Unit unit : units) {
            if (unit.owner == null) {
                unit.give(unit.roomiest());
            }
        }
        // Highest numbers first, so that what a member gives up comes from all its topics.
        units.sort(HEAVIEST.thenComparingInt(unit -> -unit.partitions.get(0).number));
        boolean moving = mayMove;
        for (int pass = 0; moving && pass < MAX_PASSES; pass++) {
            moving = relieve(units, members);
        }
    }

    private static List<Unit> bundle(List<Partition> partitions, List<Member> members) {
        List<Unit> units = new ArrayList<>();
        Map<List<String>, List<Member>> readersOfSlice = new HashMap<>();
        Map<List<Integer>, Unit> rows = new HashMap<>();
        for (Partition partition : partitions) {
            List<Member> readers =
                    readersOfSlice.computeIfAbsent(List.of(partition.topic, partition.route), slice -> readersOf(partition, members));
            if (readers.isEmpty()) {
                continue;
            }
            List<Integer> row = List.of(partition.copartition, partition.number);
            Unit unit = rows.get(row);
            if (partition.copartition == 0 || unit == null || !unit.narrow(readers)) {
                unit = new Unit(readers);
                units.add(unit);
                rows.put(row, unit);
            }
            unit.partitions.add(partition);
            unit.load += partition.load;
        }
        return units;
    }

    private static List<Member> readersOf(Partition partition, List<Member> members) {
        List<Member> subscribers = filter(members, member -> member.topics.contains(partition.topic));
        List<Member> named = filter(subscribers, member -> member.routes.contains(partition.route));
        List<Member> meant = named.isEmpty() ? filter(subscribers, member -> member.routes.isEmpty()) : named;
        return meant.isEmpty() ? subscribers : meant;
    }

    private static List<Member> filter(List<Member> members, Predicate<Member> keep) {
        return members.stream().filter(keep).collect(Collectors.toCollection(ArrayList::new));
    }

    /** Offers each unit once, always from the busiest member, and reports whether any moved. */
    private static boolean relieve(List<Unit> units, List<Member> members) {
        Map<Member, Deque<Unit>> offers = new LinkedHashMap<>();
        members.forEach(member -> offers.put(member, new ArrayDeque<>()));
        units.forEach(unit -> offers.get(unit.owner).add(unit));
        offers.values().removeIf(Deque::isEmpty);
        boolean moved = false;
        while (!offers.isEmpty()) {
            Member busiest = Collections.max(offers.keySet(), Comparator.comparingDouble(member -> member.busyWith(0)));
            Unit unit = offers.get(busiest).remove();
            if (offers.get(busiest).isEmpty()) {
                offers.remove(busiest);
            }
            Member taker = unit.roomiest();
            if (taker.busyWith(unit.load) < busiest.busyWith(0)) {
                unit.give(taker);
                moved = true;
            }
        }
        return moved;
    }

    /** Partitions that get one owner: a single one, or the same number of co-partitioned topics. */
    private static final class Unit {
        final List<Partition> partitions = new ArrayList<>();
        List<Member> readers;
        long load;
        Member owner;

        Unit(List<Member> readers) {
            this.readers = readers;
        }

        /** Keeps the readers that are also among these, unless that leaves none. */
        boolean narrow(List<Member> others) {
            List<Member> both = readers.equals(others) ? readers : filter(readers, others::contains);
            if (!both.isEmpty()) {
                readers = both;
            }
            return !both.isEmpty();
        }

        Member roomiest() {
            return Collections.min(readers, Comparator.comparingDouble(member -> member.busyWith(load)));
        }

        void give(Member member) {
            if (owner != null) {
                owner.load -= load;
            }
            owner = member;
            member.load += load;
            partitions.forEach(partition -> partition.owner = member);
        }
    }
}
