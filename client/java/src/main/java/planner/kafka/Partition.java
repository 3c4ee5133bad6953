package planner.kafka;

/** One partition of a group that is being balanced. */
final class Partition {
    final String topic;
    final int number;
    /** The index of the planned consumer, or -1. */
    final int seat;
    final long load;
    final String route;
    final int copartition;

    /** Whether some member may still be reading it. */
    boolean claimed;
    /** The only member that claims it in the newest generation, or null. */
    Member holder;
    Member owner;
    private int generation;

    Partition(String topic, int number, Plan.Topic planned) {
        this.topic = topic;
        this.number = number;
        seat = number < planned.owners.length ? planned.owners[number] : -1;
        load = number < planned.loads.length ? planned.loads[number] : planned.meanLoad;
        route = planned.routeOf.getOrDefault(number, "");
        copartition = planned.copartition;
    }

    void claim(Member member) {
        if (!claimed || member.generation > generation) {
            claimed = true;
            generation = member.generation;
            holder = member;
        } else if (member.generation == generation && holder != member) {
            holder = null;
        }
    }
}
