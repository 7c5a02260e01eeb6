package tally.feeder.archive.query;

import static tally.feeder.runtime.Millis.MINUTE;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.MessageFields;
import tally.feeder.runtime.log.Format;
import tally.feeder.wire.PublicKey;

/**
 * Gathers receptions into flights. It keeps only the flights that are in the air, and those that wait for an earlier
 * one to end.
 */
public final class Flights implements Export {
    private static final long SILENCE_MILLIS = 10 * MINUTE;

    // Past these limits the oldest flight is ended early, which splits it in two.
    private static final int MAX_IN_THE_AIR = 10_000;
    private static final int MAX_WAITING = 100_000;

    /** These have to be kept to the end, to be sorted. A busy antenna hears this many in a year. */
    private static final int MAX_UNPLACED = 200_000;

    /** The selection holds more flights without a position than can be kept. */
    @SuppressWarnings("serial") // It is never serialised.
    public static final class TooMany extends IOException {
        TooMany() {
            super("more than " + Format.count(MAX_UNPLACED) + " flights sent no position; select a shorter time");
        }
    }

    /** One message alone may be noise that happens to have a good parity. */
    private static final int MIN_RECEPTIONS = 2;

    private static final Comparator<Flight> LOWEST_FIRST = Comparator.comparingInt((Flight flight) ->
                    flight.lowestFeet == MessageFields.NO_ALTITUDE ? Integer.MAX_VALUE : flight.lowestFeet)
            .thenComparingLong(flight -> flight.firstMillis);

    private final @Nullable Vicinity vicinity;
    private final FlightOutput output;
    private final Export sightings;
    private final Map<Integer, Flight> inTheAir = new LinkedHashMap<>();
    private final Deque<Flight> waiting = new ArrayDeque<>();
    private final Queue<Flight> unplaced = new ArrayDeque<>();

    private long sweptMillis;

    /** With a vicinity, only the flights that came that near are wanted, and those that sent no position. */
    public Flights(Selection selection, @Nullable Vicinity vicinity, FlightOutput output) {
        this.vicinity = vicinity;
        this.output = output;
        Map<PublicKey, String> labels = new HashMap<>();
        sightings = Sightings.of(selection, batch -> {
            String feeder = labels.computeIfAbsent(batch.batch().key(), selection::labelOf);
            return (heard, millis, seen) -> {
                if (seen != null) {
                    flightOf(seen.address(), millis).add(seen, millis, feeder, batch.times());
                }
            };
        });
    }

    @Override
    public boolean needsOrderOfTime() {
        return true;
    }

    @Override
    public void accept(ArchivedBatch batch) throws IOException {
        sightings.accept(batch);
    }

    @Override
    public void reached(long millis) throws IOException {
        sightings.reached(millis);
    }

    @Override
    public void finish() throws IOException {
        sightings.finish();
        for (Flight flight : List.copyOf(inTheAir.values())) {
            end(flight);
        }
        for (Flight flight : unplaced.stream().sorted(LOWEST_FIRST).toList()) {
            output.accept(flight);
        }
        output.finish();
    }

    private Flight flightOf(int address, long millis) throws IOException {
        if (Math.abs(millis - sweptMillis) >= MINUTE) {
            sweptMillis = millis;
            for (Flight flight : inTheAir.values().stream()
                    .filter(each -> isSilent(each, millis))
                    .toList()) {
                end(flight);
            }
        }
        Flight flight = inTheAir.get(address);
        if (flight != null && !isSilent(flight, millis)) {
            return flight;
        }
        if (flight != null || inTheAir.size() >= MAX_IN_THE_AIR || waiting.size() >= MAX_WAITING) {
            end(flight != null ? flight : inTheAir.values().iterator().next());
        }
        Flight begun = new Flight(address, millis, new FlightPath(vicinity, output.drawsTracks()));
        inTheAir.put(address, begun);
        if (!output.drawsTracks()) {
            waiting.add(begun);
        }
        return begun;
    }

    private static boolean isSilent(Flight flight, long millis) {
        return Math.abs(millis - flight.lastMillis) > SILENCE_MILLIS;
    }

    private void end(Flight flight) throws IOException {
        inTheAir.remove(flight.address);
        flight.ended = true;
        if (output.drawsTracks() && flight.path.count() > 0) {
            handOver(flight);
        }
        while (!waiting.isEmpty() && waiting.element().ended) {
            handOver(waiting.remove());
        }
    }

    private void handOver(Flight flight) throws IOException {
        if (flight.receptions < MIN_RECEPTIONS && flight.path.count() == 0) {
            return;
        }
        if (vicinity == null || flight.path.nearest() != null) {
            output.accept(flight);
        } else if (flight.path.count() == 0 && unplaced.add(flight) && unplaced.size() > MAX_UNPLACED) {
            throw new Flights.TooMany();
        }
    }
}
