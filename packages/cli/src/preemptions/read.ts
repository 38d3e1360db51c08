import { eventTypes, type Preemption } from "@classgate/audit-events";
import { subscribe } from "@classgate/audit-reader";
import { hasStatus, type KubeClient, listPages } from "@classgate/kube";
import {
  EVENT_REASONS,
  getEventCollection,
  getVictimKey,
  type PreemptionReport,
  PreemptionResolver,
  parseReport,
} from "@classgate/preemptions";
import pMap from "p-map";
import { withBus } from "../events/connect.ts";
import { warnAboutGaps } from "../events/gaps.ts";

export type PreemptionCase = Preemption & { readonly time: string };

export interface PreemptionQuery {
  /** Used only for Events: the stream has the groups of the time of each preemption. */
  readonly groupLabel: string;
  readonly since?: Date | undefined;
  /** Only cases with this namespace on either side. */
  readonly namespace?: string | undefined;
}

export interface PreemptionList {
  readonly source: "stream" | "events";
  /** The oldest first, and each victim once. */
  readonly cases: PreemptionCase[];
}

const CONCURRENT_READS = 16;

export function hasBusCredentials(): boolean {
  return Boolean(process.env.CLASSGATE_NATS_URL?.trim());
}

/** Returns the preemptions in the audit stream if it is configured, and otherwise those in the cluster's Events. */
export async function readPreemptions(client: KubeClient, query: PreemptionQuery): Promise<PreemptionList> {
  if (hasBusCredentials()) return readStoredPreemptions(query);
  const { groupLabel, since, namespace } = query;
  const reports = await listReports(client).catch((error) => {
    // A team may list only its own Events.
    if (namespace === undefined || !hasStatus(error, 403)) throw error;
    return listReports(client, namespace);
  });
  const isSelected = ({ time, victim, preemptor, reporter }: PreemptionReport): boolean =>
    time >= (since?.getTime() ?? 0) &&
    (namespace === undefined || reporter === "kueue" || [victim.namespace, preemptor?.namespace].includes(namespace));
  const resolver = new PreemptionResolver(client, groupLabel);
  const cases = await pMap(
    reports.filter(isSelected),
    async (report) => ({ time: new Date(report.time).toISOString(), ...(await resolver.resolve(report)).data }),
    { concurrency: CONCURRENT_READS },
  );
  return { source: "events", cases: selectCases(cases, namespace) };
}

export function readStoredPreemptions({
  since,
  namespace,
}: Omit<PreemptionQuery, "groupLabel">): Promise<PreemptionList> {
  return withBus(async (bus) => {
    await warnAboutGaps(bus, { since });
    const cases: PreemptionCase[] = [];
    for await (const event of subscribe(bus, { category: "preemption", since, follow: false })) {
      if (event.type === eventTypes.preemption) cases.push({ time: event.time, ...event.data });
    }
    return { source: "stream", cases: selectCases(cases, namespace) };
  });
}

async function listReports(client: KubeClient, namespace?: string): Promise<PreemptionReport[]> {
  const reports: PreemptionReport[] = [];
  for (const reason of EVENT_REASONS) {
    for await (const { items } of listPages(client, getEventCollection(reason, namespace))) {
      reports.push(...items.flatMap((event) => parseReport(event) ?? []));
    }
  }
  return reports;
}

function selectCases(cases: PreemptionCase[], namespace: string | undefined): PreemptionCase[] {
  const casesByKey = new Map<string, PreemptionCase>();
  for (const item of cases.sort((a, b) => Date.parse(a.time) - Date.parse(b.time))) {
    if (namespace === undefined || [item.victim.namespace, item.preemptor?.namespace].includes(namespace)) {
      casesByKey.getOrInsert(getVictimKey(item), item);
    }
  }
  return [...casesByKey.values()];
}
