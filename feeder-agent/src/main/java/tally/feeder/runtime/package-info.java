/** What any daemon needs. This package itself holds units of time, and the bounds on whatever repeats or grows. */
@NullMarked
package tally.feeder.runtime;

import org.jspecify.annotations.NullMarked;
