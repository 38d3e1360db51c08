// The status schemas and printer columns of the CRDs. The API server prunes any other status field.
import { CUSTOM_CLASSES, classKinds } from "@classgate/policy";

export interface PrinterColumn {
  name: string;
  type: "string" | "integer" | "boolean" | "date";
  jsonPath: string;
  /** 1 shows it only with `-o wide`. */
  priority?: 1;
}

export interface StatusDefinition {
  properties: object;
  /** Besides Ready, Age and Message. */
  columns: PrinterColumn[];
}

export const defineStringProperty = (description: string): object => ({ type: "string", description });
const defineNameList = (description: string): object => ({ type: "array", items: { type: "string" }, description });

/** Returns the schemas of the fields that every status has. `description` describes `conditions`. */
export function defineReadinessFields(description: string): object {
  const observedGeneration = { type: "integer", format: "int64", description: "The generation that this describes." };
  const condition = {
    type: "object",
    required: ["type", "status"],
    properties: {
      type: defineStringProperty("The condition type, such as Ready."),
      status: defineStringProperty("True or False."),
      reason: defineStringProperty("The reason for the status, in CamelCase."),
      message: defineStringProperty("A description of the error, if there is one."),
      lastTransitionTime: { ...defineStringProperty("When the status last changed."), format: "date-time" },
      observedGeneration,
    },
  };
  return {
    observedGeneration,
    conditions: {
      type: "array",
      description,
      items: condition,
      "x-kubernetes-list-type": "map",
      "x-kubernetes-list-map-keys": ["type"],
    },
  };
}

function defineKindStatus(kind: string): object {
  return {
    type: "object",
    properties: {
      allowed: defineNameList(`The ${kind} names that one of the tenant's namespaces may use.`),
      truncated: { type: "boolean", description: "True if the list of allowed names is truncated." },
      default: defineStringProperty("The default where no namespace selector matches."),
    },
  };
}

export function defineTenantStatus(): StatusDefinition {
  const classes = [
    ...classKinds.map(({ key, kind }) => [key, defineKindStatus(kind)]),
    [
      CUSTOM_CLASSES,
      {
        type: "object",
        description: "By the name of a ClassDefinition.",
        additionalProperties: defineKindStatus("class"),
      },
    ],
  ];
  const capsule = ["priority", "storage", "runtime", "gateway", "device"].map((key) => [
    key,
    defineNameList(`The allowed ${key} classes, where Capsule lists them.`),
  ]);
  const getDefaultPath = (key: string): string => `.status.classes.${key}.default`;
  return {
    properties: {
      namespaces: defineNameList("The first 10,000 namespaces whose tenant label names this Tenant."),
      size: { type: "integer", description: "The number of its namespaces." },
      state: defineStringProperty("Active, or Terminating while it is being deleted."),
      classes: {
        type: "object",
        description: "The effective classes, for each kind that a rule covers.",
        properties: Object.fromEntries([...classes, ...capsule]),
      },
      policies: defineNameList("The ClassPolicies that apply in its namespaces."),
      grants: defineNameList("The ClassGrants that apply in its namespaces."),
      ...defineReadinessFields("Ready is True once this generation is applied, and False while part of it cannot be."),
    },
    columns: [
      { name: "Namespaces", type: "integer", jsonPath: ".status.size" },
      { name: "Default priority", type: "string", jsonPath: getDefaultPath("priorityClasses") },
      { name: "Default storage", type: "string", jsonPath: getDefaultPath("storageClasses") },
      { name: "State", type: "string", jsonPath: ".status.state", priority: 1 },
    ],
  };
}

export function definePolicyStatus(): StatusDefinition {
  return {
    properties: {
      size: { type: "integer", description: "The number of namespaces that it selects." },
      ...defineReadinessFields("Ready is True once this generation is applied, and False while part of it cannot be."),
    },
    columns: [
      { name: "Namespaces", type: "integer", jsonPath: ".status.size" },
      { name: "Weight", type: "integer", jsonPath: ".spec.weight" },
      { name: "Fallback", type: "boolean", jsonPath: ".spec.fallback" },
    ],
  };
}

export function defineGrantStatus(): StatusDefinition {
  return {
    properties: {
      size: { type: "integer", description: "With a namespaceSelector, the number of namespaces that it covers." },
      ...defineReadinessFields(
        "Ready is True once this generation is applied, and False if it is invalid or has expired.",
      ),
    },
    columns: [
      // As a date, kubectl would show a time in the future as <invalid>.
      { name: "Expires", type: "string", jsonPath: ".spec.expires" },
      { name: "Reason", type: "string", jsonPath: ".spec.reason" },
    ],
  };
}

export function defineDefinitionStatus(): StatusDefinition {
  return {
    properties: {
      size: { type: "integer", description: "The number of its classes, if it has a classResource." },
      ...defineReadinessFields(
        "Ready is True once this generation is applied and its classes can be read. Readable names each missing permission.",
      ),
    },
    columns: [
      { name: "Kind", type: "string", jsonPath: ".spec.kind" },
      { name: "Classes", type: "integer", jsonPath: ".status.size" },
    ],
  };
}
