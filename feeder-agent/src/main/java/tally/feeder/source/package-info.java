/** One receiver: opening it, paced reads, silence, and deciding which of its receptions are this antenna's own. */
@NullMarked
package tally.feeder.source;

import org.jspecify.annotations.NullMarked;
