package tally.feeder.archive.query;

import tally.feeder.beast.Coordinates;

/** A place, and how near to it a flight must have come, over the ground. */
public record Vicinity(Coordinates place, double metres) {}
