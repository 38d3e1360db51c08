import { once } from "node:events";
import { getErrorMessage } from "@classgate/async";
import { eventTypes, type Outcome } from "@classgate/audit-events";
import { subscribe, UnreadableEventError } from "@classgate/audit-reader";
import type { Bus } from "@classgate/bus";
import { printWarning } from "../terminal/print.ts";
import { withBus } from "./connect.ts";
import { type ContentFilter, matchesFilter } from "./filter.ts";
import { warnAboutGaps } from "./gaps.ts";
import { formatJsonLine } from "./json-line.ts";
import { LOOK_BACK_MS, showPastPolicy } from "./past-policy.ts";
import { formatEventRow, TABLE_HEADER } from "./rows.ts";
import { type ScopedEvent, ScopeTracker } from "./scope-tracker.ts";
import { parseTime } from "./time.ts";

export interface EventsFlags extends ContentFilter {
  tenant?: string;
  outcome?: Outcome;
  since?: string;
  until?: string;
  follow: boolean;
  baselines: boolean;
  policyAt?: string;
  output: "table" | "json";
}

interface TimeRange {
  readonly since: Date | undefined;
  readonly until: Date | undefined;
}

const BASELINE_TYPES: readonly string[] = [
  eventTypes.baseline,
  eventTypes.baselineV2,
  eventTypes.baselineV3,
  eventTypes.baselineEnd,
];

export async function showEvents(flags: EventsFlags): Promise<void> {
  const parseOptionalTime = (flag: string, text: string | undefined) =>
    text === undefined ? undefined : parseTime(flag, text);
  const since = parseOptionalTime("--since", flags.since);
  const until = parseOptionalTime("--until", flags.until);
  const policyTime = parseOptionalTime("--policy-at", flags.policyAt);
  if (since && until && until < since) {
    throw new Error(`--until (${until.toISOString()}) must not be before --since (${since.toISOString()})`);
  }
  await withBus(async (bus) => {
    if (policyTime) return showPastPolicy(bus, policyTime, flags, flags.output === "json");
    if (flags.tenant ?? flags.group ?? flags.outcome ?? flags.class ?? flags.namespace ?? flags.user) {
      await warnAboutGaps(bus, { ...flags, since, until });
    }
    await printEvents(bus, flags, { since, until });
  });
}

async function printEvents(bus: Bus, flags: EventsFlags, { since, until }: TimeRange): Promise<void> {
  const { baselines, output } = flags;
  let printedCount = 0;
  for await (const { event, isInScope } of readEvents(bus, flags, since)) {
    const time = new Date(event.time);
    if ((since && time < since) || (until && time > until)) continue;
    if ((!baselines && BASELINE_TYPES.includes(event.type)) || !matchesFilter(event, flags, isInScope)) continue;
    const header = output === "table" && printedCount === 0 ? `${TABLE_HEADER}\n` : "";
    const text = output === "json" ? formatJsonLine(event) : formatEventRow(event);
    printedCount++;
    if (!process.stdout.write(`${header}${text}\n`)) await once(process.stdout, "drain");
  }
  if (printedCount === 0 && output === "table") process.stderr.write("No events found.\n");
}

/** Yields the stream's events. To follow a namespace's rules, it starts at the last baseline before `since`. */
async function* readEvents(bus: Bus, flags: EventsFlags, since: Date | undefined): AsyncGenerator<ScopedEvent> {
  const { tenant, outcome, follow } = flags;
  let lastWarning: string | undefined;
  const onError = (err: unknown): void => {
    const isUnreadable = err instanceof UnreadableEventError;
    const text = isUnreadable ? err.message : `cannot read the audit stream; retrying: ${getErrorMessage(err)}`;
    if (text !== lastWarning && (follow || isUnreadable)) printWarning(text);
    lastWarning = text;
  };
  // The subjects of a tenant or an outcome exclude the cluster's policy.
  const tracksRules = (flags.namespace ?? flags.group) !== undefined && (tenant ?? outcome) === undefined;
  const tracker = tracksRules ? new ScopeTracker(flags) : undefined;
  if (tracker && since) {
    const lookBack = new Date(Math.max(0, since.getTime() - LOOK_BACK_MS));
    for await (const event of subscribe(bus, { category: "policy", since: lookBack, follow: false })) {
      if (new Date(event.time) < since) await tracker.addEvent(event);
    }
  }
  for await (const event of subscribe(bus, { tenant, outcome, since, follow, onError })) {
    yield* tracker ? await tracker.addEvent(event) : [{ event, isInScope: false }];
  }
  if (tracker) yield* tracker.flush();
}
