package planner.kafka;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One resource of the service. It keeps the last good answer. One thread polls, and any may read. */
final class Document<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Document.class);
    private static final int MAX_BODY_BYTES = 64 << 20;
    private static final long MAX_READ_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Service service;
    private final String path;
    private final Function<byte[], T> parser;
    private String etag;
    private volatile T value;
    private volatile String fault = "the service has not answered yet";

    /** The parser throws an unchecked exception for an answer that it cannot use. */
    Document(Service service, String path, Function<byte[], T> parser) {
        this.service = service;
        this.path = path;
        this.parser = parser;
    }

    /** Returns the last good answer, or null. */
    T value() {
        return value;
    }

    /** Returns what went wrong with the latest poll, or null. */
    String fault() {
        return fault;
    }

    void poll() {
        try {
            fetch();
            fault = null;
        } catch (IOException | RuntimeException e) {
            if (!e.toString().equals(fault)) {
                LOG.warn("Keeping the last answer, if any, for {}: {}", path, e.toString());
            }
            fault = e.toString();
        }
    }

    private void fetch() throws IOException {
        HttpURLConnection connection = service.request(path);
        if (etag != null) {
            connection.setRequestProperty("If-None-Match", etag);
        }
        int status = connection.getResponseCode();
        if (status == HttpURLConnection.HTTP_OK) {
            value = parser.apply(read(connection));
            etag = connection.getHeaderField("ETag");
        } else if (status != HttpURLConnection.HTTP_NOT_MODIFIED || etag == null) {
            connection.disconnect();
            throw new IOException("the service answered HTTP " + status);
        }
    }

    private static byte[] read(HttpURLConnection connection) throws IOException {
        long start = System.nanoTime();
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        byte[] buffer = new byte[8192];
        try (InputStream in = connection.getInputStream()) {
            for (int n = in.read(buffer); n >= 0; n = in.read(buffer)) {
                body.write(buffer, 0, n);
                if (body.size() > MAX_BODY_BYTES || System.nanoTime() - start > MAX_READ_NANOS) {
                    throw new IOException("the service's answer is too long or too slow");
                }
            }
        }
        return body.toByteArray();
    }
}
