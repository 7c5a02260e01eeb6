/** The catalogue of what can go wrong, and the logs that limit their own rate. */
@NullMarked
package tally.feeder.runtime.log;

import org.jspecify.annotations.NullMarked;
