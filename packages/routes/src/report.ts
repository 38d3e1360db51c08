// The controller's report, in a ConfigMap of the installation's namespace. It is not in the webhook configurations,
// because each write of those makes the API server compile their conditions again.
import { computeDigest, type PolicyStore, ruleResources } from "@classgate/policy";
import * as z from "zod/mini";

/** The name of the ConfigMap, and of the controller's Lease. */
export const REPORT_NAME = "classgate-routes";

/** On the ConfigMap: the name of the webhook configurations that the chart rendered last. */
export const ACTIVE_CONFIGURATION_ANNOTATION = "classgate.dev/configuration";

export interface Report {
  /** The entries that the controller added, in both stages. */
  readonly entries: number;
  /** The namespaces in which a rule has no conditions. */
  readonly sentNamespaces: number;
  /** The first of those, by name. */
  readonly sentNamespaceNames?: readonly string[];
  readonly unroutedGrants: number;
  /** `unserved` is `global.nativeDefaults=true` on a cluster without the API. `rejected` is a policy that the API server rejected. */
  readonly nativeDefaults: "off" | "on" | "unserved" | "rejected";
  /** The generation IDs of the Tenants, policies and grants that the routes include. */
  readonly applied: ReadonlySet<string>;
  /** The generation IDs of the webhook configurations that hold those routes. */
  readonly configurations: ReadonlySet<string>;
  /** By generation ID: why a Tenant or policy has no conditions. */
  readonly errors: Readonly<Record<string, string>>;
  /** Why every governed create calls the webhook, if planning or a write failed. */
  readonly failure: string | undefined;
}

interface Generation {
  readonly uid?: string | undefined;
  readonly generation?: number | undefined;
}

const generationIds = new WeakMap<Generation, string>();

/** Returns an ID for one generation of one object. It has 48 bits, so that 100,000 fit in a ConfigMap. */
export function getGenerationId(object: Generation): string {
  return generationIds.getOrInsertComputed(object, () => computeDigest([object.uid, object.generation]).slice(0, 8));
}

export function listRuleGenerationIds(policy: PolicyStore): Set<string> {
  return new Set(ruleResources.flatMap(({ resource }) => policy.list(resource).map(getGenerationId)));
}

/** True if each webhook configuration that `report` describes is among `existing`, unchanged. */
export function describesConfigurations({ configurations }: Report, existing: readonly Generation[]): boolean {
  return configurations.isSubsetOf(new Set(existing.map(getGenerationId)));
}

export function encodeReport({ applied, configurations, errors, failure, ...counts }: Report): Record<string, string> {
  return {
    ...Object.fromEntries(Object.entries(counts).map(([key, value]) => [key, String(value)])),
    applied: [...applied].sort().join(" "),
    configurations: [...configurations].sort().join(" "),
    errors: JSON.stringify(errors),
    ...(failure !== undefined && { failure }),
  };
}

/** Returns the report in `configMap`, or undefined if the controller has not written one. */
export function decodeReport(configMap: { data?: Record<string, string> } | undefined): Report | undefined {
  const idSet = z.pipe(
    z.string(),
    z.transform((text) => new Set(text.split(" ").filter(Boolean))),
  );
  const schema = z.object({
    entries: z.coerce.number(),
    sentNamespaces: z.coerce.number(),
    // `encodeReport` joins a list with commas.
    sentNamespaceNames: z.pipe(
      z.optional(z.string()),
      z.transform((text = "") => text.split(",").filter(Boolean)),
    ),
    unroutedGrants: z.coerce.number(),
    nativeDefaults: z.enum(["off", "on", "unserved", "rejected"]),
    applied: idSet,
    configurations: idSet,
    errors: z.pipe(
      z.string(),
      z.transform((text): Record<string, string> => JSON.parse(text)),
    ),
  });
  try {
    return { ...z.parse(schema, configMap?.data), failure: configMap?.data?.failure };
  } catch {
    return undefined;
  }
}
