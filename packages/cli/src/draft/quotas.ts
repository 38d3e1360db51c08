// Proposes one ClassQuota for the classes that are not defaults. Its limits are equal for all groups, so they derive
// from the group that uses the most.
import {
  COUNT,
  classQuotas,
  formatResourceQuantity,
  type NamespaceEntry,
  ONE_UNIT,
  QUOTA_KEYS,
  type Quantity,
  type QuotaKey,
  quotaKinds,
  quotaLimits,
} from "@classgate/policy";
import {
  type Amounts,
  addAmounts,
  getMaxAmounts,
  getObjectUsage,
  isQuotaConsumer,
  listContainersWithout,
} from "@classgate/quota";
import type { ScannedObject } from "@classgate/scanner";
import { getGroupName, type ScanContext } from "../scan/context.ts";
import { createNamedObjects, type DraftObject } from "./draft-object.ts";
import { type KindRequirements, listDistinct } from "./required-classes.ts";

/** A Deployment's default `maxSurge`. */
const HEADROOM_PERCENT = 25n;
const GIBIBYTE = 2n ** 30n * ONE_UNIT;
/** A quota that limits one of these denies a pod that does not request it. */
const REQUIRED_REQUESTS = ["cpu", "memory"];
/** Extended resources, such as GPUs, have a slash. */
const LIMITED_RESOURCE = /^requests\.(?:cpu|memory|storage|.+\/.+)$/;

interface ClassDemand {
  readonly totalsByGroup: Map<string, Amounts>;
  /** The largest amount of each resource in one object. */
  objectMaxima: Amounts;
  readonly unrequestedResources: Set<string>;
}

export class QuotaDrafter {
  readonly #scanContext: ScanContext;
  /** By quota key and class name. */
  readonly #demands = new Map<string, ClassDemand>();

  constructor(scanContext: ScanContext) {
    this.#scanContext = scanContext;
  }

  add(item: ScannedObject): void {
    if (!isQuotaConsumer(item)) return;
    const { policy, now } = this.#scanContext;
    const group = getGroupName(this.#scanContext, policy.getNamespace(item.namespace) as NamespaceEntry);
    const usage = getObjectUsage(item.resource, item.object, now);
    if (group === null || usage === undefined) return;
    const unrequested = REQUIRED_REQUESTS.filter(
      (name) => listContainersWithout(item.object, "requests", name).length > 0,
    );
    for (const key of QUOTA_KEYS) {
      for (const className of usage.classes[key] ?? []) {
        const demand = this.#demands.getOrInsertComputed(`${key}/${className}`, createDemand);
        demand.totalsByGroup.set(group, addAmounts(demand.totalsByGroup.get(group) ?? new Map(), usage.amounts));
        demand.objectMaxima = getMaxAmounts(demand.objectMaxima, usage.amounts);
        for (const name of unrequested) demand.unrequestedResources.add(`requests.${name}`);
      }
    }
  }

  /** Returns the quota, or nothing if the groups have no pod or claim of a class that `kinds` restricts. */
  createQuotas(kinds: readonly KindRequirements[]): DraftObject[] {
    const { label } = this.#scanContext;
    const itemLists = QUOTA_KEYS.flatMap((key) => {
      const items = this.#createItems(key, kinds.find(({ kind }) => kind === quotaKinds[key].kind)?.byPolicy ?? []);
      return items.length > 0 ? [[key, items]] : [];
    });
    const spec = {
      namespaceSelector: { matchExpressions: [{ key: label, operator: "Exists" }] },
      groupBy: label,
      enforcement: "warn",
      // Otherwise enforcing the draft would make these classes depend on the webhook.
      failurePolicy: "Ignore",
      ...Object.fromEntries(itemLists),
    };
    return createNamedObjects(classQuotas, itemLists.length > 0 ? [{ title: "per group", spec }] : []);
  }

  /** If there are more classes than a quota can have items, those with the highest priority are retained. */
  #createItems(key: QuotaKey, requirements: KindRequirements["byPolicy"]) {
    const values = new Map(requirements.map(({ name, value = 0 }) => [name, value]));
    return listDistinct(values.keys())
      .sort((a, b) => (values.get(b) as number) - (values.get(a) as number))
      .flatMap((name) => {
        const demand = this.#demands.get(`${key}/${name}`);
        return demand ? [{ names: [name], hard: createLimits(demand) }] : [];
      })
      .slice(0, quotaLimits.items);
  }
}

function createDemand(): ClassDemand {
  return { totalsByGroup: new Map(), objectMaxima: new Map(), unrequestedResources: new Set() };
}

/** Each limit leaves the fullest group `HEADROOM_PERCENT`, or one more of the largest object if that is more. */
function createLimits({ totalsByGroup, objectMaxima, unrequestedResources }: ClassDemand) {
  const peaks = totalsByGroup.values().reduce((maxima, totals) => getMaxAmounts(maxima, totals));
  const percentages = new Map(Array.from(peaks, ([name, peak]) => [name, (peak * HEADROOM_PERCENT) / 100n]));
  const limits = addAmounts(peaks, getMaxAmounts(percentages, objectMaxima));
  const requestNames = [...limits.keys()]
    .filter((name) => LIMITED_RESOURCE.test(name) && limits.get(name) && !unrequestedResources.has(name))
    .sort();
  const names = [COUNT, ...requestNames].slice(0, quotaLimits.resources);
  return Object.fromEntries(names.map((name) => [name, formatLimit(name, limits.get(name) as Quantity)]));
}

/** Rounds `quantity` up to whole gibibytes or whole units. */
function formatLimit(resource: string, quantity: Quantity): string | number {
  const isBytes = resource === "requests.memory" || resource === "requests.storage";
  const unit = isBytes ? GIBIBYTE : ONE_UNIT;
  const unitCount = (quantity + unit - 1n) / unit;
  return isBytes ? formatResourceQuantity(resource, unitCount * unit) : Number(unitCount);
}
