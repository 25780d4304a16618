package sadvise.cli.advise;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sadvise.cli.Subcommand;
import sadvise.context.CommandSession;
import sadvise.job.InputException;
import sadvise.notify.MessageJson;
import sadvise.notify.MessagePart;
import sadvise.query.InboxQueries;
import sadvise.render.text.AdviceText;
import sadvise.render.text.MessageText;
import sadvise.store.InboxTable;
import sadvise.system.terminal.LocalTimes;
import sadvise.system.terminal.Terminal;

@Command(
        name = "inbox",
        description = "Show advice that was held back because nobody was at a terminal.",
        footer = {"  sadvise inbox", "  sadvise inbox --all"})
public final class InboxCommand extends Subcommand {

    @Option(names = "--all", description = "Also show what you have read, from the last 30 days.")
    boolean all;

    @Override
    protected int run(CommandSession session) throws InputException {
        Terminal terminal = session.terminal();
        InboxQueries.Entries inbox = session.ask(new InboxQueries.Unread(all));
        List<InboxTable.Entry> entries = inbox.entries();
        if (entries.isEmpty()) {
            String none = "No new advice. \"sadvise inbox --all\" shows what you have read.";
            terminal.out().println(all ? "The inbox is empty." : none);
            return OK;
        }
        for (int i = entries.size() - 1; i >= 0; i--) {
            InboxTable.Entry entry = entries.get(i);
            String jobId = inbox.jobIds().getOrDefault(entry.ticket(), "");
            List<MessagePart> message = entry.message().isEmpty() ? List.of() : MessageJson.read(entry.message());
            String others = message.stream().anyMatch(MessagePart.Workflow.class::isInstance)
                    ? " jobs with advice"
                    : " similar submissions";
            String when = LocalTimes.local(entry.at(), terminal.clock())
                    + (jobId.isEmpty() ? "" : ", job " + jobId)
                    + (entry.times() > 1 ? ", the last of " + entry.times() + others : "");
            terminal.out().println(terminal.style().bold(when));
            new AdviceText(terminal.style()).refit(entry.text()).forEach(terminal.out()::print);
            terminal.out().print(MessageText.of(message, terminal.style()));
            terminal.out().print(i > 0 ? "\n" : "");
        }
        if (entries.size() == InboxTable.MOST && !all) {
            terminal.note("these are the newest " + InboxTable.MOST + "; run this again for older ones");
        }
        if (!terminal.out().checkError()) {
            try {
                session.ask(new InboxQueries.MarkRead(
                        entries.get(entries.size() - 1).at(), entries.get(0).at()));
            } catch (InputException e) {
                terminal.note("these stay unread: " + e.getMessage());
            }
        }
        return OK;
    }
}
