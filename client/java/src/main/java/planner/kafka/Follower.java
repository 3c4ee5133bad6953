package planner.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.config.ConfigException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one consumer's plan up to date and, while that consumer leads its group, starts the rebalance for a new one. */
final class Follower {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);
    private static final int MAX_ID_BYTES = 1024;
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(30);

    final String id;
    final String instanceId;
    final Document<Plan> plans;

    private final Map<String, Object> configs;
    private final String group;
    private final long intervalMs;
    /** The plan that the group runs. It is null unless it falls to this member to start a rebalance. */
    private final AtomicReference<UserData> applied = new AtomicReference<>();
    private volatile Set<String> topics = Set.of();
    private volatile Poller poller;
    private Plan seen;
    private long notBefore = System.nanoTime();

    Follower(Map<String, ?> configs) {
        this.configs = new HashMap<>(configs);
        Service service = new Service(configs);
        intervalMs = service.intervalMs;
        group = Service.text(configs, ConsumerConfig.GROUP_ID_CONFIG);
        instanceId = Service.text(configs, ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
        id = Service.text(configs, "planner.id");
        if (id.getBytes(UTF_8).length > MAX_ID_BYTES) {
            throw new ConfigException("planner.id must be at most " + MAX_ID_BYTES + " bytes long");
        }
        if (id.isEmpty() && instanceId.isEmpty() && !group.isEmpty()) {
            LOG.warn("With neither planner.id nor group.instance.id, no plan can name this member of {}", group);
        }
        String path = "/groups/" + Service.segment(group) + "/plans/approved/follow";
        plans = new Document<>(service, path, body -> Plan.parse(body, group));
    }

    /** Starts polling unless it is under way. It goes on until the consumer closes or its assignor is garbage. */
    Poller keepPolling(PlanAssignor assignor) {
        if (poller == null || poller.stopped()) {
            poller = new Poller(assignor);
            CloseWatch watch = new CloseWatch(Service.text(configs, ConsumerConfig.CLIENT_ID_CONFIG), poller::stop);
            poller.start("planner-plan-" + group, intervalMs, this::poll, watch::end);
        }
        return poller;
    }

    void joining(Set<String> subscribed) {
        applied.set(null);
        topics = Set.copyOf(subscribed);
    }

    void leading(UserData assignment) {
        applied.set(assignment);
    }

    /** The leader acts on a plan one poll after it first sees it. By then every member holds it. */
    private void poll() {
        if (group.isEmpty()) {
            return; // A consumer without a group assigns by hand, and has no plan.
        }
        plans.poll();
        Plan plan = plans.value();
        boolean settled = plans.fault() == null && seen != null && seen.digest == plan.digest;
        seen = plan;
        UserData running = applied.get();
        if (!settled || running == null || running.planDigest == plan.digest || System.nanoTime() - notBefore < 0) {
            return;
        }
        LOG.info("Rebalancing {} to plan {}", group, plan.version);
        try {
            new Trigger(this).fire(configs, topics, poller::stopped);
            applied.compareAndSet(running, null);
        } catch (RuntimeException e) {
            LOG.warn("Could not start a rebalance of {}; will try again", group, e);
            notBefore = System.nanoTime() + RETRY_NANOS;
        }
    }
}
