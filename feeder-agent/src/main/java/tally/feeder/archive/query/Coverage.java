package tally.feeder.archive.query;

import static tally.feeder.runtime.Millis.SECOND;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The time for which one feeder's batches vouch, and from that its gaps and overlaps. */
final class Coverage {
    /** Batches that follow each other in their chain, while the feeder's clock ran evenly. */
    private record Stretch(BatchTimes first, BatchTimes last) {
        long from() {
            return first.statedMillis;
        }

        long to() {
            return last.statedMillis;
        }
    }

    private record End(long boot, long sequence) {}

    private final Map<End, Stretch> byEnd = new HashMap<>();

    void add(BatchTimes batch) {
        join(new Stretch(batch, batch));
    }

    /** Returns the number of stretches that are kept in memory. */
    int size() {
        return byEnd.size();
    }

    /**
     * Returns each part of the selected time for which no batch vouches, in order. Where the selection is open, it ends
     * with the batches.
     */
    List<VerifyReport.Gap> gaps(Selection selection) {
        List<Stretch> inChain = joined();
        Map<Stretch, VerifyReport.Gap> losses =
                losses(inChain, selection.batchTimes().isAll());
        List<VerifyReport.Gap> gaps = new ArrayList<>();
        long covered = Long.MIN_VALUE;
        for (Stretch stretch : inOrderOfTime(inChain)) {
            VerifyReport.Gap loss = losses.get(stretch);
            if (stretch.from() > covered) {
                boolean isFirst = covered == Long.MIN_VALUE;
                // The first batch vouches for the second in which it was gathered.
                if (!isFirst
                        || (selection.fromMillis() != Long.MIN_VALUE
                                && stretch.from() - SECOND > selection.fromMillis())) {
                    gaps.add(new VerifyReport.Gap(covered, stretch.from(), loss == null ? 0 : loss.batches()));
                }
            } else if (loss != null) {
                gaps.add(loss);
            }
            covered = Math.max(covered, stretch.to());
        }
        if (selection.toMillis() != Long.MAX_VALUE) {
            gaps.add(new VerifyReport.Gap(covered, Long.MAX_VALUE, 0));
        }
        return gaps.stream()
                .filter(gap -> gap.fromMs() < selection.toMillis() && gap.toMs() > selection.fromMillis())
                .map(gap -> new VerifyReport.Gap(
                        Math.max(gap.fromMs(), selection.fromMillis()),
                        Math.min(gap.toMs(), selection.toMillis()),
                        gap.batches()))
                .toList();
    }

    /** Returns the parts of the selected time that two boots, or two parts of one, both state. */
    List<VerifyReport.Overlap> overlaps(Selection selection) {
        List<VerifyReport.Overlap> overlaps = new ArrayList<>();
        long covered = Long.MIN_VALUE;
        for (Stretch stretch : inOrderOfTime(joined())) {
            long from = Math.max(stretch.from(), selection.fromMillis());
            long to = Math.min(Math.min(covered, stretch.to()), selection.toMillis());
            if (stretch.from() < covered && from <= to && selection.hasTime(from)) {
                overlaps.add(new VerifyReport.Overlap(from, to));
            }
            covered = Math.max(covered, stretch.to());
        }
        return overlaps;
    }

    /**
     * Returns the batches that are missing just before each stretch. Under a selection, only those are counted that
     * cannot have been left unread for stating another time.
     */
    private static Map<Stretch, VerifyReport.Gap> losses(List<Stretch> inChain, boolean allWasRead) {
        Map<Stretch, VerifyReport.Gap> losses = new HashMap<>();
        long earliestEnd = inChain.stream()
                .collect(Collectors.toMap(each -> each.first.boot, Stretch::to, (earlier, later) -> later))
                .values()
                .stream()
                .min(Long::compare)
                .orElse(0L);
        Stretch before = null;
        for (Stretch stretch : inChain) {
            if (before != null && before.first.boot == stretch.first.boot) {
                long lost = stretch.first.sequence - before.last.sequence - 1;
                if (lost > 0 && (allWasRead || (!stretch.first.followsUnread && before.to() <= stretch.from()))) {
                    losses.put(
                            stretch, new VerifyReport.Gap(Math.min(before.to(), stretch.from()), stretch.from(), lost));
                }
            } else if (allWasRead && stretch.first.sequence > 0 && earliestEnd < stretch.from()) {
                // An earlier boot is there, so the archive was being kept when this one began.
                losses.put(stretch, new VerifyReport.Gap(stretch.from(), stretch.from(), stretch.first.sequence));
            }
            before = stretch;
        }
        return losses;
    }

    /** Joins the stretches that were read out of order, and returns all in the order of their chains. */
    private List<Stretch> joined() {
        List<Stretch> all = inOrderOfChain();
        byEnd.clear();
        all.forEach(this::join);
        return inOrderOfChain();
    }

    private void join(Stretch next) {
        End end = new End(next.first.boot, next.first.sequence - 1);
        Stretch before = byEnd.get(end);
        Stretch whole = next;
        if (before != null && !before.last.jumpsTo(next.first)) {
            byEnd.remove(end);
            whole = new Stretch(before.first, next.last);
        }
        byEnd.put(new End(next.last.boot, next.last.sequence), whole);
    }

    private List<Stretch> inOrderOfChain() {
        return byEnd.values().stream()
                .sorted(Comparator.comparingLong((Stretch each) -> each.first.boot)
                        .thenComparingLong(each -> each.first.sequence))
                .toList();
    }

    private static List<Stretch> inOrderOfTime(List<Stretch> stretches) {
        return stretches.stream()
                .sorted(Comparator.comparingLong(Stretch::from))
                .toList();
    }
}
