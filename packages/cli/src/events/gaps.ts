import { eventTypes, type Gap, type GapV2 } from "@classgate/audit-events";
import { subscribe } from "@classgate/audit-reader";
import type { Bus } from "@classgate/bus";
import { formatCount, printWarning } from "../terminal/print.ts";
import { mayAffectScope } from "./filter.ts";
import { describeGap } from "./rows.ts";

export interface GapScope {
  readonly tenant?: string | undefined;
  readonly namespace?: string | undefined;
  readonly since?: Date | undefined;
  readonly until?: Date | undefined;
}

/** A filter can exclude gap events, which would make the output appear complete. */
export async function warnAboutGaps(bus: Bus, { tenant, namespace, since, until }: GapScope): Promise<void> {
  let gapCount = 0;
  let lastGap: Gap | GapV2 | undefined;
  for await (const event of subscribe(bus, { category: "gap", since, follow: false })) {
    if (event.type !== eventTypes.gap && event.type !== eventTypes.gapV2) continue;
    const { from, to } = event.data;
    if ((since && new Date(to) < since) || (until && from && new Date(from) > until)) continue;
    if (!mayAffectScope(event.data, tenant, namespace)) continue;
    gapCount++;
    lastGap = event.data;
  }
  if (lastGap)
    printWarning(`the audit stream has ${formatCount(gapCount, "gap")}; the latest: ${describeGap(lastGap)}`);
}
