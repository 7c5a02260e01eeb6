/** Reading an archive back: its files, one stream of verified batches, and what is made of them. */
@NullMarked
package tally.feeder.verify;

import org.jspecify.annotations.NullMarked;
