/** Turns a status into JSON, text and metrics, and answers on the status socket. */
@NullMarked
package tally.feeder.runtime.report;

import org.jspecify.annotations.NullMarked;
