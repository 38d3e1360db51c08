// The status of a ClassQuota, and the CRD of its ledgers.
import { quotaLimits } from "@classgate/policy";
import { classQuotaLedgers } from "@classgate/quota";
import { defineReadinessFields, defineStringProperty, type StatusDefinition } from "./status.ts";

const defineQuantities = (description: string): object => ({
  type: "object",
  description,
  additionalProperties: { type: "string" },
});

/** Atomic, so that `metadata.managedFields` does not repeat every key. */
const defineOpaqueMap = (description: string): object => ({
  type: "object",
  description,
  "x-kubernetes-map-type": "atomic",
  "x-kubernetes-preserve-unknown-fields": true,
});

/** A limit can be a string, an integer or a fraction, and a structural schema has no such type. */
export function getQuantityKeywords(path: string): object | undefined {
  if (!path.endsWith(".hard.*")) return undefined;
  return { type: undefined, "x-kubernetes-preserve-unknown-fields": true };
}

export function defineQuotaStatus(): StatusDefinition {
  const item = {
    type: "object",
    properties: {
      item: defineStringProperty("The item of the spec, such as priorityClasses[0]."),
      used: defineQuantities("What the group uses."),
      hard: defineQuantities("The limits."),
    },
  };
  const group = {
    type: "object",
    properties: {
      name: defineStringProperty(
        "The value of the groupBy label. Empty for namespaces without it, and without groupBy.",
      ),
      percentUsed: { type: "integer", description: "The usage of its fullest limit, up to 999." },
      usage: { type: "array", items: item, description: "Its usage of each item." },
    },
  };
  return {
    properties: {
      size: { type: "integer", description: "The number of namespaces that it selects." },
      groupCount: { type: "integer", description: "The number of its groups." },
      groups: {
        type: "array",
        items: group,
        description: `The ${quotaLimits.statusGroups} fullest groups, fullest first.`,
      },
      ...defineReadinessFields("Ready is True once this generation is counted and applied."),
    },
    columns: [
      { name: "Groups", type: "integer", jsonPath: ".status.groupCount" },
      { name: "Fullest", type: "string", jsonPath: ".status.groups[0].name" },
      { name: "Used%", type: "integer", jsonPath: ".status.groups[0].percentUsed" },
    ],
  };
}

export function createLedgerCrdParts(): object {
  const { group, versions, resource, kind } = classQuotaLedgers;
  const properties = {
    quota: defineStringProperty("The name of the ClassQuota."),
    group: defineStringProperty("The value of its groupBy label."),
    scope: defineStringProperty("A digest of the namespaceSelector and groupBy for which the usage was counted."),
    fencingToken: defineStringProperty("Identifies the last write of the quota controller."),
    reservationToken: defineStringProperty("Identifies the last write of admission."),
    used: defineOpaqueMap("The usage of stored objects, by item and resource."),
    reservations: defineOpaqueMap("The usage of admitted objects that the quota controller has not counted yet."),
  };
  return {
    group,
    versions,
    names: { kind, listKind: `${kind}List`, plural: resource, singular: kind.toLowerCase() },
    version: {
      served: true,
      additionalPrinterColumns: [
        { name: "Quota", type: "string", jsonPath: ".spec.quota" },
        { name: "Group", type: "string", jsonPath: ".spec.group" },
        { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
      ],
      schema: {
        openAPIV3Schema: {
          type: "object",
          description: "The usage of one group of a ClassQuota. Only Classgate writes it, and its format is internal.",
          required: ["spec"],
          properties: {
            apiVersion: { type: "string" },
            kind: { type: "string" },
            metadata: { type: "object" },
            spec: { type: "object", description: "The usage.", required: Object.keys(properties), properties },
          },
        },
      },
    },
  };
}
