/** The one event loop, and the interfaces through which its parts reach the world. */
@NullMarked
package tally.feeder.runtime.loop;

import org.jspecify.annotations.NullMarked;
