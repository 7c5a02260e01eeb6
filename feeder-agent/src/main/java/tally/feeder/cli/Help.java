package tally.feeder.cli;

import java.util.List;
import tally.feeder.runtime.report.TextPage;

/** The text of {@code --help}. */
final class Help {
    private static final int COMMAND_MARGIN = 10;
    private static final int FLAG_MARGIN = 26;

    private Help() {}

    static String overview() {
        TextPage page = new TextPage()
                .paragraph("Usage: tally-feeder COMMAND [FLAGS]")
                .paragraph("Signs what your antenna hears and feeds it to relays of the Tally network.");
        for (Command command : Command.values()) {
            page.hanging("  " + command.label(), COMMAND_MARGIN, command.summary());
        }
        return page.plain("")
                .hanging(
                        "",
                        0,
                        "tally-feeder COMMAND --help lists a command's flags, and tally-feeder --version names the release.")
                .toString();
    }

    static String of(Command command) {
        TextPage page = new TextPage()
                .paragraph("Usage: tally-feeder " + command.usage() + " [FLAGS]")
                .hanging("", 2, command.summary())
                .plain("");
        list(command.flags(), page);
        if (!command.sinkFlags().isEmpty()) {
            list(command.sinkFlags(), page.plain("").paragraph("With --sink, these apply instead:"));
        }
        return page.toString();
    }

    private static void list(List<Flag> flags, TextPage page) {
        for (Flag flag : flags) {
            String label = "  " + flag.usage();
            boolean fits = label.length() < FLAG_MARGIN;
            (fits ? page : page.plain(label)).hanging(fits ? label : "", FLAG_MARGIN, flag.help());
        }
    }
}
