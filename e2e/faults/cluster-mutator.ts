import { isDeepStrictEqual } from "node:util";
import { toEntry } from "@classgate/policy";
import { deleteObject } from "../harness/large-objects.ts";
import { Loop } from "../harness/loop.ts";
import {
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  getCacheEntry,
  type Manifest,
  type Sandbox,
  tenantLabel,
  waitUntil,
} from "../harness/mod.ts";
import type { Random } from "../harness/random.ts";
import { History, type Key, type ObjectState, type PodQuery, type Resource } from "./model.ts";

const generateNames = (prefix: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${prefix}-${index}`);
const defaults = generateNames("base", 6);
const classes = generateNames("class", 4);
const tenants = generateNames("tenant", 4);
const namespaces = generateNames("team", 6);
const zones = ["east", "west", "north"];
const tiers = ["red", "green", "blue"];
/** No review names these, so no uncached read can hide a watch that has stopped delivering them. */
const unreviewedKeys: Key[] = [
  "tenants/unasked-0",
  "tenants/unasked-1",
  "namespaces/unasked-0",
  "namespaces/unasked-1",
];

export const keys: readonly Key[] = [
  ...classes.map((name): Key => `priorityclasses/${name}`),
  ...tenants.map((name): Key => `tenants/${name}`),
  ...namespaces.map((name): Key => `namespaces/${name}`),
  ...generateNames("policy", 2).map((name): Key => `classpolicies/${name}`),
  ...generateNames("grant", 2).map((name): Key => `classgrants/${name}`),
  ...unreviewedKeys,
];

/** A class, a Tenant that allows it and a namespace, all of this name, that never change. */
export const STEADY = "steady";

/** A class that only a grant allows in `STEADY`. The grant expires long after the run. */
export const STEADY_GRANTED = "steady-granted";
/** A namespace with no Tenant, which no policy selects. */
export const UNSELECTED = "unselected";

export function splitKey(key: Key): [Resource, string] {
  return key.split("/") as [Resource, string];
}

export function pickPodQuery(random: Random): PodQuery {
  return { namespace: random.pick(namespaces), className: random.nextBoolean(70) ? random.pick(classes) : undefined };
}

/** Updates, deletes and re-creates a few objects in the API server, one write at a time, and records the history. */
export class ClusterMutator {
  readonly history = new History();
  readonly changes = new Loop(() => this.#change(), 40);
  writes = 0;
  readonly #sandbox: Sandbox;
  readonly #random: Random;

  constructor(sandbox: Sandbox, random: Random) {
    this.#sandbox = sandbox;
    this.#random = random;
  }

  async populate(): Promise<void> {
    const steady = [
      buildTenant(STEADY, { priorityClasses: { allowed: [STEADY], default: STEADY } }),
      buildNamespace(STEADY, STEADY),
      buildNamespace(UNSELECTED),
      buildClassGrant(STEADY, {
        namespaces: [STEADY],
        priorityClasses: [STEADY_GRANTED],
        expires: new Date(Date.now() + 30 * 86_400_000).toISOString(),
        reason: "chaos",
      }),
    ];
    for (const object of [
      ...[...defaults, STEADY, STEADY_GRANTED].map((name) => buildPriorityClass(name)),
      ...steady,
    ]) {
      await expectSuccess(this.#sandbox.api.create(object));
    }
    for (const key of keys) await this.#write(key, this.#generateState(key));
  }

  async touchEachResource(): Promise<void> {
    const lastOfEach = new Map(keys.map((key) => [splitKey(key)[0], key]));
    for (const key of lastOfEach.values()) await this.#write(key, this.#generateState(key));
  }

  /** Captures the current states. The returned function records that the API server is about to be restored to them. */
  snapshot(): () => () => void {
    const states = keys.map((key) => [key, this.history.getLatestState(key)] as const);
    return () => {
      const confirmations = states.map(([key, state]) => this.history.append(key, state));
      return () => {
        for (const markStored of confirmations) markStored(performance.now());
      };
    };
  }

  /** Throws unless the model and every admission replica's policy cache equal the API server. */
  async compare(): Promise<void> {
    for (const key of keys) {
      const [resource, name] = splitKey(key);
      const response = await this.#sandbox.api.get(buildManifest(key, { stamp: 0 }));
      const entry = response.status === 404 ? undefined : toEntry(resource, await expectSuccess(response), tenantLabel);
      if (getStamp(entry) !== this.history.getLatestState(key)?.stamp)
        throw new Error(`the model differs from the API server for ${key}`);
      for (const replica of this.#sandbox.listReplicas("admission")) {
        const cached = await getCacheEntry(replica, resource, name);
        if (!isDeepStrictEqual(cached, entry && JSON.parse(JSON.stringify(entry)))) {
          throw new Error(`${replica.name} has ${key} as ${JSON.stringify(cached)}, not ${JSON.stringify(entry)}`);
        }
      }
    }
  }

  #change(): Promise<void> {
    const key = this.#random.pick(keys);
    return this.#write(
      key,
      this.history.getLatestState(key) && this.#random.nextBoolean(15) ? undefined : this.#generateState(key),
    );
  }

  #generateState(key: Key): ObjectState {
    const random = this.#random;
    const stamp = this.writes + 1;
    const [resource] = splitKey(key);
    if (resource === "namespaces") {
      return { stamp, zone: random.pick(zones), tenant: random.nextBoolean(75) ? random.pick(tenants) : undefined };
    }
    if (resource === "priorityclasses") return { stamp, tier: random.pick(tiers) };
    const classSubset = classes.filter(() => random.nextBoolean(35));
    if (resource === "classpolicies") {
      return {
        stamp,
        zone: random.pick(zones),
        denied: classSubset,
        default: random.nextBoolean(50) ? random.pick(defaults) : undefined,
      };
    }
    if (resource === "classgrants") {
      const expires = random.nextBoolean(50)
        ? (Math.floor(Date.now() / 1000) + random.nextInteger(0, 2)) * 1000
        : undefined;
      return { stamp, namespace: random.pick(namespaces), allowed: classSubset, expires };
    }
    return {
      stamp,
      allowed: classSubset,
      default: random.pick(defaults),
      tier: random.nextBoolean(70) ? random.pick(tiers) : undefined,
    };
  }

  /** Retries until the write succeeds, so that a fault never leaves its result unknown. */
  async #write(key: Key, state: ObjectState | undefined): Promise<void> {
    const { api } = this.#sandbox;
    const markStored = this.history.append(key, state);
    const manifest = buildManifest(key, state ?? { stamp: 0 });
    await waitUntil<unknown>(state ? () => expectSuccess(api.apply(manifest)) : () => deleteObject(api, manifest), {
      what: `a write of ${key}`,
      timeout: 300_000,
    });
    markStored(performance.now());
    this.writes++;
  }
}

export function getStamp(entry: unknown): number | undefined {
  return entry === undefined ? undefined : Number(/stamp-(\d+)/.exec(JSON.stringify(entry))?.[1]);
}

function buildManifest(key: Key, state: ObjectState): Manifest {
  const [resource, name] = splitKey(key);
  const stamp = `stamp-${state.stamp}`;
  if (resource === "namespaces") return buildNamespace(name, state.tenant, { stamp, zone: state.zone ?? "" });
  if (resource === "priorityclasses") return buildPriorityClass(name, 100, { stamp, tier: state.tier ?? "" });
  if (resource === "classpolicies") {
    const priorityClasses = { denied: [stamp, ...(state.denied ?? [])], default: state.default };
    return buildClassPolicy(name, { namespaceSelector: { matchLabels: { zone: state.zone } }, priorityClasses });
  }
  if (resource === "classgrants") {
    const expires = state.expires && new Date(state.expires).toISOString();
    const priorityClasses = [stamp, ...(state.allowed ?? [])];
    return buildClassGrant(name, { namespaces: [state.namespace], priorityClasses, expires, reason: "chaos" });
  }
  const selector = state.tier && { matchLabels: { tier: state.tier } };
  return buildTenant(name, {
    priorityClasses: { allowed: [stamp, ...(state.allowed ?? [])], default: state.default, ...selector },
  });
}
