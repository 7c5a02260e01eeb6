/** Units of time, and the bounds on whatever repeats or grows. */
@NullMarked
package tally.feeder.limit;

import org.jspecify.annotations.NullMarked;
