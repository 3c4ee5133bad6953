package planner.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** What a follower says about itself, or a leader about its assignment. Go's package wire defines the format. */
final class UserData {
    private static final UserData UNKNOWN = new UserData("", 0, 0, 0, false);
    private static final byte FORMAT = 1;
    private static final int HEADER_SIZE = 20;

    final String id;
    final int planVersion;
    final long planDigest;
    final int seat;
    final boolean trigger;

    UserData(String id, int planVersion, long planDigest, int seat, boolean trigger) {
        this.id = id;
        this.planVersion = planVersion;
        this.planDigest = planDigest;
        this.seat = seat;
        this.trigger = trigger;
    }

    /** The plan may be null. */
    UserData(String id, Plan plan, int seat, boolean trigger) {
        this(id, plan == null ? 0 : plan.version, plan == null ? 0 : plan.digest, seat, trigger);
    }

    ByteBuffer encode() {
        byte[] name = id.getBytes(UTF_8);
        return ByteBuffer.allocate(HEADER_SIZE + name.length).put(FORMAT).put((byte) (trigger ? 1 : 0))
                .putInt(planVersion).putLong(planDigest).putInt(seat).putShort((short) name.length).put(name).flip();
    }

    /** Unreadable data gives no id and no plan. */
    static UserData decode(ByteBuffer bytes) {
        if (bytes == null || bytes.remaining() < HEADER_SIZE) {
            return UNKNOWN;
        }
        ByteBuffer data = bytes.duplicate();
        byte format = data.get();
        byte flags = data.get();
        int version = data.getInt();
        long digest = data.getLong();
        int seat = data.getInt();
        byte[] name = new byte[Short.toUnsignedInt(data.getShort())];
        if (format == 0 || version < 0 || name.length > data.remaining()) {
            return UNKNOWN;
        }
        data.get(name);
        return new UserData(new String(name, UTF_8), version, digest, seat, (flags & 1) != 0);
    }
}
