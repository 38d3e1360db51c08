import { MAX_NAME_LENGTH } from "../fields/names.ts";
import { asList, asObject, asString, asStringMap, isObject, type JsonObject } from "../json.ts";
import { EXEMPT_LABEL, NAME_LABEL } from "../labels.ts";
import type { Labels } from "../selector.ts";
import { getLabelLimitError, omitNullish, type PolicyResource, pickKeys } from "./resource.ts";
import { tenants } from "./tenant.ts";

export interface NamespaceEntry {
  name: string;
  /** The value of the tenant label, or null without it. */
  tenant: string | null;
  labels: Labels;
  /** The Tenants that its ownerReferences name, as Capsule leaves them. Absent if there are none. */
  ownedBy?: readonly string[];
  /** Set if it is over a limit, so that most of its labels are dropped. Every create that a rule covers is denied. */
  closed?: string;
}

/** Capsule writes one. */
const MAX_OWNER_REFERENCES = 4;

function getTenantReferences(metadata: unknown): { kind: string; name: string }[] | undefined {
  const references = asList(asObject(metadata).ownerReferences)
    .map(asObject)
    .filter(
      ({ kind, apiVersion = `${tenants.group}/` }) =>
        kind === tenants.kind && asString(apiVersion).startsWith(`${tenants.group}/`),
    )
    .slice(0, MAX_OWNER_REFERENCES)
    .map(({ name }) => ({ kind: tenants.kind, name: asString(name).slice(0, MAX_NAME_LENGTH) }));
  return references.length > 0 ? references : undefined;
}

/** Returns the relevant part of a namespace that is over a limit: the labels that make it governed, and the reason. */
export function toDenyAllNamespace(object: unknown, closed: string, tenantLabel: string): JsonObject {
  const { metadata } = asObject(object);
  const { name, uid, labels } = asObject(metadata);
  const keptLabels = pickKeys(labels, [tenantLabel, EXEMPT_LABEL, NAME_LABEL]);
  return {
    metadata: omitNullish({ name, uid, labels: keptLabels, ownerReferences: getTenantReferences(metadata), closed }),
  };
}

export const namespaces: PolicyResource<"namespaces", NamespaceEntry> = {
  group: "",
  versions: ["v1"],
  resource: "namespaces",
  kind: "Namespace",
  metadataOnly: true,

  getRelevantPart(object, tenantLabel) {
    const { metadata } = asObject(object);
    const { name, uid, labels } = asObject(metadata);
    const closed = getLabelLimitError("Namespace", metadata);
    if (closed) return toDenyAllNamespace(object, closed, tenantLabel);
    return { metadata: omitNullish({ name, uid, labels, ownerReferences: getTenantReferences(metadata) }) };
  },

  toEntry(part, tenantLabel) {
    const metadata = asObject(part.metadata);
    const labels = asStringMap(metadata.labels);
    const tenant = Object.hasOwn(labels, tenantLabel) ? asString(labels[tenantLabel]) : null;
    const closed = asString(metadata.closed);
    const ownedBy = getTenantReferences(metadata)?.map(({ name }) => name);
    return { name: asString(metadata.name), tenant, labels, ...(ownedBy && { ownedBy }), ...(closed && { closed }) };
  },

  isEntry: ({ labels, tenant }) => isObject(labels) && (tenant === null || typeof tenant === "string"),
};
