import { Command, Option } from "commander";
import { createOutputOption, parseNonEmpty } from "../flags.ts";

const help = `
A TIME is a duration before now, such as 90s, 15m, 12h or 7d, or a date, such as 2027-03-03 (midnight UTC) or
2027-03-03T14:00:00+01:00.

The NATS connection is configured by CLASSGATE_NATS_URL, CLASSGATE_NATS_CA_FILE, CLASSGATE_NATS_CERT_FILE and
CLASSGATE_NATS_KEY_FILE. The Secret classgate-subscriber-bus contains those files.

Examples:
  classgate events --tenant oil --outcome refused --since 1h   denials in the last hour
  classgate events --group shop --since 2d --until 1d          a team's day, with changes to its rules
  classgate events --class gold -n oil-prod                    who used gold there
  classgate events --user alice --since 7d                     alice's requests and policy changes
  classgate events --follow -o json                            stream one CloudEvent per line
  classgate events --policy-at 2027-03-03T12:00:00Z            who could use which class then`;

export function createEventsCommand(): Command {
  return new Command("events")
    .description("show the audit stream: decisions, policy changes, preemptions and gaps")
    .option("--tenant <NAME>", "only this tenant's events", parseNonEmpty)
    .option("--group <NAME>", "only this group's decisions and preemptions, and changes to its rules", parseNonEmpty)
    .option("-n, --namespace <NAME>", "the same for one namespace", parseNonEmpty)
    .option("--class <NAME>", "only decisions about this class, and changes that name it", parseNonEmpty)
    .option("--user <NAME>", "only this user's requests and changes", parseNonEmpty)
    .addOption(
      new Option("--outcome <OUTCOME>", "only decisions with this outcome").choices([
        "refused",
        "violation",
        "defaulted",
        "allowed",
      ]),
    )
    .option("--since <TIME>", "only events from this time on", parseNonEmpty)
    .addOption(new Option("--until <TIME>", "only events up to this time").argParser(parseNonEmpty).conflicts("follow"))
    .option("-f, --follow", "wait for new events", false)
    .option("--baselines", "also show the daily snapshots of the policy", false)
    .addOption(
      new Option("--policy-at <TIME>", "instead of events, show which classes could be used where at that time")
        .argParser(parseNonEmpty)
        .conflicts(["outcome", "user", "group", "since", "until", "follow", "baselines"]),
    )
    .addOption(createOutputOption("table", "json"))
    .addHelpText("after", help)
    .action(async (flags) => (await import("../events/main.ts")).showEvents(flags));
}
