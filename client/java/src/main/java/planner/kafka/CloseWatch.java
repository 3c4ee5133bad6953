package planner.kafka;

import java.lang.management.ManagementFactory;
import java.util.HashSet;
import java.util.Set;
import javax.management.JMException;
import javax.management.MBeanServerDelegate;
import javax.management.MBeanServerNotification;
import javax.management.Notification;
import javax.management.NotificationListener;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells when a consumer closes. Kafka does not tell its assignor, but it does remove the consumer's app-info
 * MBean. Consumers that share a client.id share that MBean, so for followers the watch stays silent. It cannot
 * see another kind of consumer with that id, whose closing passes for the follower's.
 */
final class CloseWatch implements NotificationListener {
    private static final Logger LOG = LoggerFactory.getLogger(CloseWatch.class);
    private static final Set<CloseWatch> OPEN = new HashSet<>();

    private final String clientId;
    private final Runnable onClose;
    private volatile boolean shared;

    CloseWatch(String clientId, Runnable onClose) {
        this.clientId = clientId;
        this.onClose = onClose;
        synchronized (OPEN) {
            for (CloseWatch other : OPEN) {
                if (other.clientId.equals(clientId)) {
                    other.shared = true;
                    shared = true;
                }
            }
            OPEN.add(this);
        }
        try {
            ManagementFactory.getPlatformMBeanServer().addNotificationListener(MBeanServerDelegate.DELEGATE_NAME, this, null, null);
        } catch (JMException e) {
            LOG.warn("Polling will end only when consumer {} is garbage-collected", clientId, e);
        }
    }

    @Override
    public void handleNotification(Notification notification, Object handback) {
        if (shared || !MBeanServerNotification.UNREGISTRATION_NOTIFICATION.equals(notification.getType())) {
            return;
        }
        ObjectName name = ((MBeanServerNotification) notification).getMBeanName();
        String id = name.getKeyProperty("id");
        if (name.getDomain().equals("kafka.consumer") && "app-info".equals(name.getKeyProperty("type"))
                && (clientId.equals(id) || ObjectName.quote(clientId).equals(id))) {
            LOG.info("A consumer with client.id {} closed, so polling for its plan ends", clientId);
            end();
            onClose.run();
        }
    }

    void end() {
        synchronized (OPEN) {
            if (!OPEN.remove(this)) {
                return;
            }
        }
        try {
            ManagementFactory.getPlatformMBeanServer().removeNotificationListener(MBeanServerDelegate.DELEGATE_NAME, this);
        } catch (JMException e) {
            LOG.debug("The listener for consumer {} was never added", clientId, e);
        }
    }
}
