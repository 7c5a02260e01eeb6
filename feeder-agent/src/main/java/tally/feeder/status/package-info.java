/** What the owner sees: journal lines, and the status report as data, JSON and text. */
@NullMarked
package tally.feeder.status;

import org.jspecify.annotations.NullMarked;
