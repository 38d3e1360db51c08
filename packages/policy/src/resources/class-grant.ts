import * as z from "zod/mini";
import { type GrantSpec, parseClassGrant } from "../class-grant/parse.ts";
import type { FieldError } from "../fields/error.ts";
import { isObject } from "../json.ts";
import { getCanonicalSelectorSchema } from "../selector.ts";
import { CLASSGATE_API, getSpecPart, toSpecEntry } from "./class-policy.ts";
import type { ObjectIdentity, PolicyResource } from "./resource.ts";

export interface ClassGrantEntry extends ObjectIdentity, GrantSpec {
  /** Why the stored grant grants nothing. Empty for a valid one. */
  problems: readonly FieldError[];
}

const FIELDS: Readonly<Record<keyof ClassGrantEntry, true>> = {
  name: true,
  uid: true,
  generation: true,
  namespaces: true,
  tenants: true,
  namespaceSelector: true,
  serviceAccounts: true,
  classes: true,
  expires: true,
  reason: true,
  problems: true,
};

/** True if `grant` has no errors and no unknown field. A field from a later release may narrow it. */
export function isValidGrant(grant: ClassGrantEntry): boolean {
  return grant.problems.length === 0 && Object.keys(grant).every((field) => Object.hasOwn(FIELDS, field));
}

export const classGrants: PolicyResource<"classgrants", ClassGrantEntry> = {
  ...CLASSGATE_API,
  resource: "classgrants",
  kind: "ClassGrant",
  getRelevantPart: (object) => getSpecPart("ClassGrant", object),
  toEntry: (part) => toSpecEntry(part, parseClassGrant(part)),
  isEntry: ({
    classes,
    namespaces = [],
    tenants = [],
    serviceAccounts = [],
    namespaceSelector,
    expires = 0,
    problems,
  }) =>
    isObject(classes) &&
    [...Object.values(classes), namespaces, tenants, serviceAccounts, problems].every(Array.isArray) &&
    (namespaceSelector === undefined || z.safeParse(getCanonicalSelectorSchema(), namespaceSelector).success) &&
    typeof expires === "number",
};
