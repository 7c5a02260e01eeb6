/** A serial receiver's port, and who else has it open. */
@NullMarked
package tally.feeder.serial;

import org.jspecify.annotations.NullMarked;
