package tally.feeder.feed.discovery;

import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Pending;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.RelayAddress;

/**
 * Keeps the hints across restarts, writing at most hourly and only after a change. Whatever goes wrong with the file
 * costs a warning and nothing else. Format 1 is the heading, then lines of {@code anchor SCOPE HOST:PORT=KEY} and
 * {@code hint SCOPE HOST:PORT=KEY SOURCE_KEY}.
 */
final class HintsFile {
    private static final String HEADING = "tally-feeder hints 1";

    /** This delay lets a first list and the choice that is made from it share one write. */
    private static final long SAVE_DELAY_MILLIS = 2 * SECOND;

    private final Host host;
    private final Hints hints;
    private final Path file;
    private final RateLimitedLog log;
    private String saved;
    private long savedRevision;
    private long allowedAt = LONG_AGO;
    private long dueAt = NEVER;
    private @Nullable Pending<Path> saving;

    /** {@code text} is what the file holds now, or empty. */
    HintsFile(Host host, Hints hints, Path file, String text) {
        this.host = host;
        this.hints = hints;
        this.file = file;
        log = new RateLimitedLog(host);
        if (!text.isEmpty() && !load(text.split("\n", -1))) {
            log.trouble(
                    ProblemKind.HINTS_DAMAGED.with(file),
                    "The hints that could not be read are forgotten; nothing else is lost.");
        }
        saved = render();
        savedRevision = hints.revision();
    }

    void poll(long now) {
        if (saving != null) {
            awaitSave(saving);
        } else if (hints.revision() != savedRevision) {
            dueAt = Math.min(dueAt, Math.max(allowedAt, now + SAVE_DELAY_MILLIS));
            if (now >= dueAt) {
                save(now);
            }
        }
    }

    private void save(long now) {
        dueAt = NEVER;
        savedRevision = hints.revision();
        String text = render();
        if (!text.equals(saved)) {
            saved = text;
            allowedAt = now + HOUR;
            saving = host.save(file, text);
        }
    }

    private void awaitSave(Pending<Path> pending) {
        try {
            saving = pending.result() == null ? pending : null;
        } catch (IOException e) {
            log.trouble(ProblemKind.CANNOT_WRITE.with(file, Problem.of(e)), "Feeding goes on; next try in an hour.");
            saving = null;
            saved = "";
            savedRevision = -1;
        }
    }

    private String render() {
        StringBuilder text = new StringBuilder(HEADING).append('\n');
        Hint anchor = hints.anchor();
        if (anchor != null) {
            text.append("anchor ")
                    .append(anchor.suggesterScope())
                    .append(' ')
                    .append(anchor.relay())
                    .append('\n');
        }
        for (Map.Entry<PublicKey, Map<PublicKey, Hint>> source :
                hints.bySource().entrySet()) {
            for (Hint hint : source.getValue().values()) {
                text.append("hint ").append(hint.suggesterScope()).append(' ').append(hint.relay());
                text.append(' ').append(source.getKey()).append('\n');
            }
        }
        return text.toString();
    }

    private boolean load(String[] lines) {
        if (!lines[0].strip().equals(HEADING)) {
            return false;
        }
        boolean whole = true;
        for (int i = 1; i < lines.length; i++) {
            whole &= lines[i].isBlank() || loadLine(lines[i].strip().split(" ", -1));
        }
        return whole;
    }

    private boolean loadLine(String[] words) {
        try {
            if (words.length == 3 && words[0].equals("anchor")) {
                hints.setAnchor(new Hint(RelayAddress.parse(words[2]), AddressScope.valueOf(words[1])));
                return true;
            } else if (words.length == 4 && words[0].equals("hint")) {
                RelayAddress relay = RelayAddress.parseHint(words[2]);
                hints.offer(PublicKey.parseUnchecked(words[3]), AddressScope.valueOf(words[1]), List.of(relay));
                return true;
            }
            return false;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
