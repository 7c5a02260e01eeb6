/** What sources, relays and the sink share on top of a bare link: dialling, deadlines and pacing. */
@NullMarked
package tally.feeder.net;

import org.jspecify.annotations.NullMarked;
