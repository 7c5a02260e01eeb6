/** What any command needs of Linux: system calls, files, users, the log and helper threads. */
@NullMarked
package tally.feeder.system;

import org.jspecify.annotations.NullMarked;
