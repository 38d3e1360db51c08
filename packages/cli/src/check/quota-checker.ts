// Usage in the cluster is unknown offline, so each group starts empty: a finding means that the input alone does not fit.
import {
  asObject,
  asString,
  type ClassQuotaEntry,
  evaluateManifest,
  getQuotaGroup,
  type JsonObject,
  type PolicyStore,
  priority,
  quote,
} from "@classgate/policy";
import {
  addAmounts,
  type Charges,
  checkRequirements,
  getCharges,
  getHardLimits,
  getObjectUsage,
  listExceededItems,
  mergeCharges,
  type ObjectUsage,
} from "@classgate/quota";
import type { FileObject } from "../manifests/objects.ts";
import { formatCount } from "../terminal/print.ts";
import { withClass } from "../with-class.ts";
import { applyDefaults, type Consumer, type ConsumerContext, listConsumers } from "./consumers.ts";
import { type CheckFinding, getObjectIdentity } from "./findings.ts";

type QuotaMessage = Pick<CheckFinding, "type" | "rule" | "message">;

/** The running totals of the input in one group. */
interface GroupTotals {
  readonly quota: ClassQuotaEntry;
  readonly group: string;
  totals: Charges;
}

/** Sums the pods and claims of manifests for each group, and reports those that do not fit a ClassQuota. */
export class QuotaChecker {
  readonly #policy: PolicyStore;
  readonly #now: number;
  readonly #groups = new Map<string, GroupTotals>();
  /** An object that occurs twice, as in two overlays, is added to the totals once. */
  readonly #countedKeys = new Set<string>();

  constructor(policy: PolicyStore, now: number) {
    this.#policy = policy;
    this.#now = now;
  }

  /** Returns the findings for `fileObject`, or undefined if no quota applies to it. */
  checkObject(fileObject: FileObject, namespace: string): CheckFinding[] | undefined {
    const groups = this.#listGroups(namespace);
    const consumers = groups.length > 0 ? listConsumers(fileObject) : [];
    if (consumers.length === 0) return undefined;
    const key = `${namespace} ${fileObject.kind} ${fileObject.name}`;
    const isRepeated = this.#countedKeys.has(key);
    if (asObject(fileObject.object.metadata).name) this.#countedKeys.add(key);
    const context = { policy: this.#policy, namespace, now: this.#now };
    return consumers.flatMap((consumer) => {
      const isCumulative = !isRepeated && consumer.replicaCount !== undefined;
      const targets = isCumulative ? groups : groups.map((group) => ({ ...group, totals: new Map() }));
      const location = { ...fileObject.getLocation(consumer.path), object: getObjectIdentity(fileObject, namespace) };
      return admitReplicas(context, targets, consumer, []).map((message) => ({ ...location, ...message }));
    });
  }

  #listGroups(name: string): GroupTotals[] {
    const namespace = this.#policy.getNamespace(name);
    return this.#policy.list("classquotas").flatMap((quota) => {
      const group = namespace && getQuotaGroup(quota, namespace, this.#policy.excludedNamespaces);
      return group === undefined
        ? []
        : this.#groups.getOrInsert(`${quota.name} ${group}`, { quota, group, totals: new Map() });
    });
  }
}

/** Adds the replicas of `consumer` that fit to `groups`, and the rest at their overflow class. Returns what does not fit. */
function admitReplicas(
  context: ConsumerContext,
  groups: readonly GroupTotals[],
  consumer: Consumer,
  visitedClasses: readonly string[],
): QuotaMessage[] {
  const { resource, replicaCount = 1 } = consumer;
  const object = applyDefaults(context, resource, consumer.object);
  const usage = getObjectUsage(resource, object) as ObjectUsage;
  const messages = groups.flatMap(({ quota }) => describeRequirement(quota, object, usage));
  const enforcingGroups = groups.filter(({ quota }) => quota.enforcement === "deny");
  const admittedCount = Math.min(replicaCount, ...enforcingGroups.map((group) => countFittingReplicas(group, usage)));
  const remainingCount = replicaCount - admittedCount;

  for (const group of groups) {
    const charges = scaleCharges(getCharges(group.quota, usage), admittedCount);
    for (const { message } of listExceededItems(group.quota, group.group, group.totals, charges))
      messages.push(createMessage(group.quota, message));
    group.totals = mergeCharges([group.totals, charges], addAmounts);
  }
  if (remainingCount === 0) return messages;

  const violations = enforcingGroups.flatMap(({ quota, group, totals }) =>
    listExceededItems(quota, group, totals, getCharges(quota, usage)),
  );
  const visited = [...visitedClasses, asString(asObject(object.spec).priorityClassName)];
  const overflow = violations.find(
    ({ item: { overflowClass: name } }) => name && !visited.includes(name) && mayUseClass(context, object, name),
  );
  const subject = formatCount(remainingCount, resource === "pods" ? "pod" : "claim");
  if (!overflow) {
    const message = `${subject} would be denied, counting only these manifests. ${violations[0]?.message}`;
    return [...messages, { type: "violation", rule: "quota", message }];
  }
  const className = overflow.item.overflowClass as string;
  const rest = { ...consumer, object: withClass(object, priority, className), replicaCount: remainingCount };
  const message = `${subject} would get PriorityClass ${quote(className)}. ${overflow.message}`;
  return [
    ...messages,
    { type: "default", rule: "quotaOverflow", message },
    ...admitReplicas(context, groups, rest, visited),
  ];
}

function describeRequirement(quota: ClassQuotaEntry, object: JsonObject, usage: ObjectUsage): QuotaMessage[] {
  const { message } = checkRequirements(quota, { object, usage }) ?? {};
  if (message === undefined) return [];
  if (quota.problems.length > 0) return [createMessage(quota, message)];
  return [
    { type: "warning", rule: "quota", message: `${message} The pod violates the quota unless a LimitRange sets that.` },
  ];
}

function createMessage({ enforcement }: ClassQuotaEntry, message: string): QuotaMessage {
  if (enforcement === "deny") return { type: "violation", rule: "quota", message };
  return { type: "warning", rule: "quota", message: `${message} Admitted under enforcement: ${enforcement}.` };
}

/** Returns how many more objects with `usage` fit the group. Infinity if the quota does not limit them. */
function countFittingReplicas({ quota, totals }: GroupTotals, usage: ObjectUsage): number {
  const charges = getCharges(quota, usage);
  const counts = quota.items.flatMap((item) =>
    Array.from(charges.get(item.id) ?? [], ([resource, requested]) => {
      const remaining = (getHardLimits(item).get(resource) ?? 0n) - (totals.get(item.id)?.get(resource) ?? 0n);
      return Number(remaining / requested);
    }),
  );
  return Math.min(...counts);
}

function scaleCharges(charges: Charges, factor: number): Charges {
  return new Map(
    charges
      .entries()
      .map(([id, amounts]) => [
        id,
        new Map(amounts.entries().map(([name, quantity]) => [name, quantity * BigInt(factor)])),
      ]),
  );
}

function mayUseClass({ policy, namespace, now }: ConsumerContext, pod: JsonObject, name: string): boolean {
  const object = withClass(pod, priority, name);
  const { findings } = evaluateManifest(policy, { group: "", resource: "pods", object, namespace, now });
  return !findings.some(
    ({ classKind, message, enforcement = "deny" }) =>
      classKind === priority.kind && message !== undefined && enforcement === "deny",
  );
}
