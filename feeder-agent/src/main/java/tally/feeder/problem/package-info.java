/** The catalogue of what can go wrong, and the rate-limited log. */
@NullMarked
package tally.feeder.problem;

import org.jspecify.annotations.NullMarked;
