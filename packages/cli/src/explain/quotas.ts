// Explains which ClassQuotas count an object or the objects of its templates, and whether another one fits.

import {
  asObject,
  type ClassQuotaEntry,
  describeClassMatcher,
  type Enforcement,
  formatResourceQuantity,
  getDescendant,
  getQuotaGroup,
  type JsonObject,
  type PolicyStore,
  type QuotaConsumer,
  quotaKinds,
  splitFieldPath,
} from "@classgate/policy";
import {
  type Charges,
  checkObject,
  getObjectUsage,
  isQuotaConsumer,
  listLimitUsages,
  matchesItem,
} from "@classgate/quota";
import { withPodDefaults } from "../check/consumers.ts";
import type { FileObject } from "../manifests/objects.ts";
import { withClass } from "../with-class.ts";
import type { ExplainContext, ReferenceExplanation, Result } from "./classes.ts";

export interface QuotaExplanation {
  name: string;
  /** The value of the quota's `groupBy` label, or "". */
  group: string;
  enforcement: Enforcement;
  /** The path of the template that is counted, or "" for the object itself. */
  template: string;
  /** `used` is null if the group's ledger could not be read. */
  limits: { classes: string; resource: string; used: string | null; hard: string }[];
  result: Result;
  message?: string;
  /** The class that admission tries for a pod that does not fit. */
  overflowClass?: string;
}

/** Returns the usage of `group`, or undefined if it is unknown. */
export type ReadQuotaTotals = (quota: ClassQuotaEntry, group: string) => Promise<Charges | undefined>;

interface Consumer {
  resource: QuotaConsumer;
  template: string;
  object: JsonObject;
}

/** Returns an explanation for each quota that limits `fileObject`, or a pod or claim that it would create. */
export async function explainQuotas(
  fileObject: FileObject,
  references: readonly ReferenceExplanation[],
  { policy, namespace, isStored }: ExplainContext,
  readTotals: ReadQuotaTotals,
): Promise<QuotaExplanation[]> {
  const entry = policy.getNamespace(namespace);
  const consumers = listConsumers(policy, fileObject, references, isStored);
  const explainQuota = async (quota: ClassQuotaEntry): Promise<QuotaExplanation[]> => {
    const group = entry && getQuotaGroup(quota, entry, policy.excludedNamespaces);
    const requests = consumers.flatMap((consumer) => {
      const usage = getObjectUsage(consumer.resource, consumer.object);
      const items = quota.items.filter((item) => usage && matchesItem(item, usage));
      return usage && items.length > 0 ? { ...consumer, usage, items } : [];
    });
    if (group === undefined || requests.length === 0) return [];
    const totals = await readTotals(quota, group);
    return requests.map(({ template, object, usage, items }) => {
      // A stored pod or claim is already part of the totals.
      const violation =
        isStored && template === "" ? undefined : checkObject(quota, group, totals ?? new Map(), { object, usage });
      const overflowClass = quota.enforcement === "deny" ? violation?.item.overflowClass : undefined;
      const violationResult = quota.enforcement === "deny" && overflowClass === undefined ? "denied" : "warned";
      const limits = listLimitUsages({ ...quota, items }, totals ?? new Map()).map(
        ({ item, resource, used, hard }) => ({
          classes: describeClassMatcher(item),
          resource,
          used: totals ? formatResourceQuantity(resource, used) : null,
          hard: formatResourceQuantity(resource, hard),
        }),
      );
      return {
        ...{ name: quota.name, group, enforcement: quota.enforcement, template, limits },
        result: violation ? violationResult : "allowed",
        ...(violation && { message: violation.message }),
        ...(overflowClass && { overflowClass }),
      };
    });
  };
  return (await Promise.all(policy.list("classquotas").map(explainQuota))).flat();
}

/** Returns `fileObject` if it is a pod or claim, and one object for each of its templates, with their defaults applied. */
function listConsumers(
  policy: PolicyStore,
  { group, resource: ownResource = "", object }: FileObject,
  references: readonly ReferenceExplanation[],
  isStored: boolean,
): Consumer[] {
  const consumers = new Map<string, Consumer>();
  const target = { group, resource: ownResource };
  if (isQuotaConsumer(target)) consumers.set("", { resource: target.resource, template: "", object });
  for (const { kind, consumer: resource } of Object.values(quotaKinds)) {
    const suffix = kind.classFields[0].field;
    for (const { classKind, field, className, inTemplate } of references) {
      if (classKind !== kind.kind || !field.endsWith(suffix) || (isStored && !inTemplate)) continue;
      const template = field.slice(0, -suffix.length).replace(/\.$/, "");
      if (template !== "")
        consumers.getOrInsert(template, {
          resource,
          template,
          object: asObject(getDescendant(object, splitFieldPath(template))),
        });
      const consumer = consumers.get(template);
      if (consumer && className !== null) consumer.object = withClass(consumer.object, kind, className);
    }
  }
  return Array.from(consumers.values(), (consumer) =>
    // The API server has completed a stored pod, which keeps its priority if its class is re-created.
    consumer.resource === "pods" && !(isStored && consumer.template === "")
      ? { ...consumer, object: withPodDefaults(policy, consumer.object) }
      : consumer,
  );
}
