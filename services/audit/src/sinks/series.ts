import type { DecisionData } from "@classgate/audit-events";
import { computeHexDigest, escapeUnprintable, quote } from "@classgate/policy";

/** The fields shared by the decisions that are aggregated into one Kubernetes Event. */
export interface Series {
  /** The Event's name, which is the same on every replica. */
  readonly name: string;
  readonly type: "Normal" | "Warning";
  readonly reason: string;
  readonly message: string;
  readonly involvedObject: { apiVersion: string; kind: string; namespace: string; name: string; uid?: string };
}

const REASONS = { refused: "ClassRefused", violation: "ClassViolation", defaulted: "ClassDefaulted" };
const MAX_MESSAGE_LENGTH = 1024;
const MAX_SERIES_PER_WINDOW = 25;
const WINDOW_MS = 5 * 60_000;

/** Groups decisions into series. Beyond `MAX_SERIES_PER_WINDOW`, a namespace's decisions share one combined series. */
export class EventCorrelator {
  /** The series of this window, by namespace and reason. */
  readonly #recent = new Map<string, Set<string>>();
  #windowEnds = 0;

  /** Returns the series of `decision`, or undefined if the decision has no effect on the tenant. */
  getSeries(decision: DecisionData, now = Date.now()): Series | undefined {
    const { outcome, enforced, object } = decision;
    if (outcome === "allowed" || !enforced || object.namespace === "") return undefined;
    const { namespace } = object;
    const kind = { type: outcome === "defaulted" ? "Normal" : "Warning", reason: REASONS[outcome] } as const;
    const message = escapeUnprintable(decision.message ?? formatDefaultMessage(decision)).slice(0, MAX_MESSAGE_LENGTH);
    // A controller's objects have distinct names.
    const { apiVersion, kind: objectKind, name, generateName } = object;
    const subject = object.controller ?? { apiVersion, kind: objectKind, name: generateName ?? name ?? "" };
    const involvedObject = { ...subject, name: escapeUnprintable(subject.name), namespace };
    const series = { ...kind, message, involvedObject, name: getEventName([kind.reason, involvedObject, message]) };
    if (this.#tryAddSeries(`${namespace}/${kind.reason}`, series.name, now)) return series;
    return {
      ...kind,
      message: `(combined from many objects) ${message}`.slice(0, MAX_MESSAGE_LENGTH),
      involvedObject: { apiVersion: "v1", kind: "Namespace", name: namespace, namespace },
      name: getEventName([kind.reason]),
    };
  }

  #tryAddSeries(scope: string, name: string, now: number): boolean {
    if (now >= this.#windowEnds) {
      this.#recent.clear();
      this.#windowEnds = now + WINDOW_MS;
    }
    const names = this.#recent.get(scope) ?? new Set();
    if (names.size < MAX_SERIES_PER_WINDOW) this.#recent.set(scope, names.add(name));
    return names.has(name);
  }
}

function formatDefaultMessage({ classKind, applied, tenant, policy, field }: DecisionData): string {
  const origin = policy === undefined ? `for tenant ${quote(tenant ?? "")}` : `of ClassPolicy ${quote(policy)}`;
  return `${classKind} ${quote(applied ?? "")} was set, as the default ${origin} (${field}).`;
}

function getEventName(identity: unknown): string {
  return `classgate.${computeHexDigest(identity)}`;
}
