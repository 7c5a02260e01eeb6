package tally.feeder.cli;

/** The text of {@code --help}. */
final class Help {
    private static final int WIDTH = 100;

    private Help() {}

    static String overview() {
        StringBuilder text = new StringBuilder("Usage: tally-feeder COMMAND [FLAGS]\n\n");
        text.append("Signs what your antenna hears and feeds it to relays of the Tally network.\n\n");
        for (Command command : Command.values()) {
            row(text, command.label(), 10, command.summary());
        }
        return text.append("\ntally-feeder COMMAND --help lists a command's flags; --version names the release.\n")
                .toString();
    }

    static String of(Command command) {
        StringBuilder text = new StringBuilder("Usage: tally-feeder " + command.usage() + " [FLAGS]\n\n");
        row(text, "", 2, command.summary());
        text.append('\n');
        for (Flag flag : command.flags()) {
            row(text, flag.usage(), 32, flag.help());
        }
        return text.toString();
    }

    private static void row(StringBuilder text, String head, int indent, String body) {
        StringBuilder line = new StringBuilder("  " + head);
        for (String word : body.split(" ", -1)) {
            if (line.length() + word.length() >= WIDTH) {
                text.append(line).append('\n');
                line.setLength(0);
            }
            line.append(line.length() > indent ? " " : " ".repeat(indent - line.length()))
                    .append(word);
        }
        text.append(line).append('\n');
    }
}
