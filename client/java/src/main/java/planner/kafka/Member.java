package planner.kafka;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.common.TopicPartition;

/** One member of a group that is being balanced. */
final class Member {
    /** The broker's member id. */
    final String key;
    /** The id that a plan may know it by. */
    final String name;
    final Set<String> topics;
    final List<TopicPartition> owned;
    final int generation;
    /** The version of the plan that it holds. */
    final int version;
    /** Its seat before this round, under the plan that it holds. Seats count from 1. */
    final int lastSeat;

    int seat;
    double weight;
    Set<String> routes;
    long load;
    final List<TopicPartition> assigned = new ArrayList<>();

    Member(String key, Subscription subscription) {
        UserData said = UserData.decode(subscription.userData());
        this.key = key;
        name = said.id.isEmpty() ? subscription.groupInstanceId().orElse("") : said.id;
        topics = said.trigger ? Set.of() : Set.copyOf(subscription.topics());
        owned = subscription.ownedPartitions();
        generation = subscription.generationId().orElse(-1);
        version = said.planVersion;
        lastSeat = said.seat;
    }

    double busyWith(long more) {
        return (load + more) / weight;
    }
}
