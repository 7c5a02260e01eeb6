package tally.feeder.beast;

import org.jspecify.annotations.Nullable;

/**
 * What one reception truly says of its aircraft. What it does not say, or what cannot be true, is null, empty or
 * {@link MessageFields#NO_ALTITUDE}.
 *
 * @param address as {@link AircraftAddress#qualified} gives it
 * @param pressureFeet the pressure altitude
 * @param gnssFeet the height by the aircraft's own satellite receiver, which only a position has
 */
public record Sighting(
        int address,
        @Nullable Coordinates position,
        boolean onTheGround,
        int pressureFeet,
        int gnssFeet,
        String callsign,
        String squawk) {}
