/** An installed feeder or sink: where its settings and its key are, and how it is asked for its status. */
@NullMarked
package tally.feeder.cli.service;

import org.jspecify.annotations.NullMarked;
