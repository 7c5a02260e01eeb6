/** A station's days: counted while it runs, stored in the state folder, and shown by status. */
@NullMarked
package tally.feeder.history;

import org.jspecify.annotations.NullMarked;
