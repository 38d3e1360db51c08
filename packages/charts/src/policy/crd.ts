import type { ApiResource } from "@classgate/policy";
import {
  classDefinitions,
  classGrants,
  classPolicies,
  classQuotas,
  getClassDefinitionSchema,
  getClassGrantSchema,
  getClassPolicySchema,
  getClassQuotaSchema,
  getTenantSpecSchema,
  tenants,
} from "@classgate/policy";
import { classQuotaLedgers } from "@classgate/quota";
import * as z from "zod/mini";
import { createLedgerCrdParts, defineQuotaStatus, getQuantityKeywords } from "./quota.ts";
import { getSelectorKeywords } from "./selector-syntax.ts";
import {
  defineDefinitionStatus,
  defineGrantStatus,
  definePolicyStatus,
  defineTenantStatus,
  type PrinterColumn,
  type StatusDefinition,
} from "./status.ts";

type JsonSchema = z.core.JSONSchema.BaseSchema;

interface CrdDefinition extends ApiResource {
  shortNames: string[];
  description: string;
  spec: { description: string; schema: z.ZodMiniType };
  status: StatusDefinition;
}

/**
 * Returns `schema` with only its types, descriptions and selector syntax. Any other validation would run before the
 * webhook and stop it from reporting every error at once. Unknown fields and nulls are preserved for the webhook too.
 */
function toStructuralSchema(schema: JsonSchema, path: string, nullable = true): object {
  const { type, properties, items, additionalProperties, description } = { ...schema.anyOf?.[0], ...schema };
  const fields = Object.entries((properties ?? {}) as Record<string, JsonSchema>)
    .map(([key, field]) => [key, toStructuralSchema(field, `${path}.${key}`)] as const)
    .filter(([, field]) => "type" in field);
  return {
    ...(description && { description }),
    ...(type && { type: [type].flat()[0] }),
    // The API server drops `nullable: false`, which GitOps tools and server-side apply would see as a difference.
    ...(nullable && { nullable }),
    ...(items && { items: toStructuralSchema(items as JsonSchema, `${path}.*`, false) }),
    ...(additionalProperties && {
      additionalProperties: toStructuralSchema(additionalProperties as JsonSchema, `${path}.*`),
    }),
    ...(properties && { properties: Object.fromEntries(fields), "x-kubernetes-preserve-unknown-fields": true }),
    ...getSelectorKeywords(path),
    ...getQuantityKeywords(path),
  };
}

/** Returns the fields of a CRD. Every API version shares `version`, so no conversion is needed. */
function createCrdParts({
  group,
  versions,
  resource,
  kind,
  shortNames,
  description,
  spec,
  status,
}: CrdDefinition): object {
  const ready = '.status.conditions[?(@.type=="Ready")]';
  const columns: PrinterColumn[] = [
    { name: "Ready", type: "string", jsonPath: `${ready}.status` },
    ...status.columns,
    { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
    { name: "Message", type: "string", jsonPath: `${ready}.message`, priority: 1 },
  ];
  return {
    group,
    versions,
    names: { kind, listKind: `${kind}List`, plural: resource, singular: kind.toLowerCase(), shortNames },
    version: {
      served: true,
      subresources: { status: {} },
      additionalPrinterColumns: columns,
      schema: {
        openAPIV3Schema: {
          type: "object",
          description,
          "x-kubernetes-preserve-unknown-fields": true,
          properties: {
            apiVersion: { type: "string" },
            kind: { type: "string" },
            metadata: { type: "object" },
            spec: { description: spec.description, ...toStructuralSchema(z.toJSONSchema(spec.schema), "spec") },
            status: {
              type: "object",
              description: "The state that Classgate has observed.",
              properties: status.properties,
            },
          },
        },
      },
    },
  };
}

/** Returns the fields of each CRD, by resource name. */
export function createCrds(): Map<string, object> {
  const crds: CrdDefinition[] = [
    {
      ...tenants,
      shortNames: ["tnt"],
      description: "A Tenant defines the classes that are allowed in the namespaces whose tenant label names it.",
      spec: { description: "The tenant's owners and rules.", schema: getTenantSpecSchema() },
      status: defineTenantStatus(),
    },
    {
      ...classPolicies,
      shortNames: ["clp"],
      description: "A ClassPolicy defines the classes that are allowed in the namespaces that it selects.",
      spec: { description: "Where the policy applies, and its rules.", schema: getClassPolicySchema() },
      status: definePolicyStatus(),
    },
    {
      ...classGrants,
      shortNames: ["clg"],
      description: "A ClassGrant lets some namespaces use classes that their Tenant or a ClassPolicy would deny.",
      spec: { description: "Who may use which classes, until when, and why.", schema: getClassGrantSchema() },
      status: defineGrantStatus(),
    },
    {
      ...classDefinitions,
      shortNames: ["cld"],
      description: "A ClassDefinition adds a kind of class, for which Tenants and policies can then have a block.",
      spec: { description: "The kind, and the fields that name its classes.", schema: getClassDefinitionSchema() },
      status: defineDefinitionStatus(),
    },
    {
      ...classQuotas,
      shortNames: ["clq"],
      description: "A ClassQuota limits how much of a class each group of namespaces uses.",
      spec: { description: "Where the quota applies, and its limits.", schema: getClassQuotaSchema() },
      status: defineQuotaStatus(),
    },
  ];
  return new Map(crds.map((definition) => [definition.resource, createCrdParts(definition)])).set(
    classQuotaLedgers.resource,
    createLedgerCrdParts(),
  );
}
