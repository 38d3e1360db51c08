import type { Preemption } from "@classgate/audit-events";
import type { KubeClient } from "@classgate/kube";
import { getNamespaceGroup, type JsonObject } from "@classgate/policy";
import { FORBIDDEN, ObjectReader, type ReadResult } from "./object-reader.ts";
import { describeParty } from "./party.ts";
import type { ObjectReference, PreemptionReport } from "./report.ts";
import { verifyReport } from "./verify.ts";

export interface ResolvedPreemption {
  readonly data: Preemption;
  /** True if a later attempt may verify it. */
  readonly isPending: boolean;
  /** The labels of the victim's namespace. */
  readonly namespaceLabels: Readonly<Record<string, string>>;
}

/** Completes and verifies reports by reading the objects that they name. */
export class PreemptionResolver {
  readonly #reader: ObjectReader;
  readonly #groupLabel: string;

  constructor(client: KubeClient, groupLabel: string, signal?: AbortSignal) {
    this.#reader = new ObjectReader(client, signal);
    this.#groupLabel = groupLabel;
  }

  /** Returns the preemption in `report`. Its preemptor is null if the client may not read that object. */
  async resolve(report: PreemptionReport): Promise<ResolvedPreemption> {
    const { reporter, eventUid, node, victim, preemptorUid, preemptorJobUid } = report;
    const reader = this.#reader;
    const readPreemptor = async (): Promise<[ObjectReference | undefined, ReadResult]> => {
      const reference = preemptorUid
        ? await reader.findWorkload(victim.apiVersion, preemptorUid, preemptorJobUid)
        : report.preemptor;
      return [reference, reference && (await reader.getObject(reference))];
    };
    const [victimResult, namespaceLabels, [preemptor, preemptorResult]] = await Promise.all([
      reader.getObject(victim),
      reader.getNamespaceLabels(victim.namespace),
      readPreemptor(),
    ]);
    const objects = { victim: toObject(victimResult), preemptor: toObject(preemptorResult) };
    const verification = verifyReport(report, objects);
    const describe = async (reference: ObjectReference, object: JsonObject | undefined) =>
      describeParty(
        reference,
        object,
        getNamespaceGroup(await reader.getNamespaceLabels(reference.namespace), this.#groupLabel),
      );
    const data: Preemption = {
      reporter,
      verified: verification === "verified",
      eventUid,
      node,
      victim: await describe(victim, objects.victim),
      preemptor: preemptor && preemptorResult !== FORBIDDEN ? await describe(preemptor, objects.preemptor) : null,
      preemptorUid,
    };
    return { data, isPending: verification === "pending", namespaceLabels };
  }

  /** Returns only what `report` claims, as unverified. */
  resolveWithoutReads({
    reporter,
    eventUid,
    node,
    victim,
    preemptor,
    preemptorUid,
  }: PreemptionReport): ResolvedPreemption {
    const parties = {
      victim: describeParty(victim, undefined, undefined),
      preemptor: preemptor ? describeParty(preemptor, undefined, undefined) : null,
    };
    const data = { reporter, verified: false, eventUid, node, ...parties, preemptorUid };
    return { data, isPending: false, namespaceLabels: {} };
  }
}

function toObject(result: ReadResult): JsonObject | undefined {
  return result === FORBIDDEN ? undefined : result;
}
