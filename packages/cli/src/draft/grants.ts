// Grants keep add-ons and system classes out of the policies, so that no group inherits their classes.

import {
  type ClassKind,
  classGrants,
  evaluateClassName,
  getBlockPath,
  type JsonObject,
  limits,
  quote,
  resolveNamespace,
} from "@classgate/policy";
import type { ScanContext } from "../scan/context.ts";
import { formatNames } from "../terminal/print.ts";
import { setPath } from "../with-class.ts";
import { createNamedObjects, DRAFT_PREFIX, type DraftObject, formatClassesTitle } from "./draft-object.ts";
import type { KindRequirements } from "./required-classes.ts";

const REASON = "In use when the policies were drafted";

interface GrantedClass {
  readonly kind: ClassKind;
  readonly name: string;
  readonly namespaces: readonly string[];
}

/** Returns a grant for each set of namespaces that need the same class, and a warning for each class that is omitted. */
export function draftGrants(
  scanContext: ScanContext,
  kinds: readonly KindRequirements[],
): { grants: DraftObject[]; warnings: string[] } {
  const grantedClasses: GrantedClass[] = [];
  const warnings: string[] = [];
  for (const { kind, byGrant } of kinds) {
    for (const [name, requirements] of Map.groupBy(byGrant, ({ name }) => name)) {
      const { denied = [], granted = [] } = Object.groupBy(
        requirements.map(({ namespace }) => namespace.name),
        (namespace) => (isDeniedByStoredRule(scanContext, namespace, kind, name) ? "denied" : "granted"),
      );
      if (granted.length > 0) grantedClasses.push({ kind, name, namespaces: granted });
      if (denied.length === 0) continue;
      warnings.push(`${kind.kind} ${quote(name)} is not granted where a stored rule denies it: ${formatNames(denied)}`);
    }
  }
  const classesByNamespaces = Map.groupBy(grantedClasses, ({ namespaces }) => namespaces.join());
  return {
    grants: createNamedObjects(classGrants, [...classesByNamespaces.values()].flatMap(createEntries)),
    warnings,
  };
}

/** A grant overrides every block, so it would otherwise relax a rule that the operator wrote. */
function isDeniedByStoredRule({ policy, now }: ScanContext, namespace: string, kind: ClassKind, name: string): boolean {
  const entry = policy.getNamespace(namespace);
  const violations = entry ? evaluateClassName(resolveNamespace(policy, entry, kind, now), name).violations : [];
  return violations.some(
    ({ block: { enforcement, origin } }) =>
      enforcement === "deny" && !(origin.kind === "ClassPolicy" && origin.name.startsWith(DRAFT_PREFIX)),
  );
}

/** `classes` have equal namespaces, which are split into chunks of `limits.names`. */
function createEntries(classes: readonly GrantedClass[]) {
  const { namespaces } = classes[0] as GrantedClass;
  const title = namespaces.length === 1 ? `for ${namespaces[0]}` : formatClassesTitle(classes.map(({ name }) => name));
  let lists: JsonObject = {};
  for (const [kind, ofKind] of Map.groupBy(classes, ({ kind }) => kind)) {
    const names = ofKind.map(({ name }) => name);
    lists = setPath(lists, getBlockPath(kind), names);
  }
  return Array.from({ length: Math.ceil(namespaces.length / limits.names) }, (_, index) => {
    const chunk = namespaces.slice(index * limits.names, (index + 1) * limits.names);
    return { title, spec: { namespaces: chunk, ...lists, reason: REASON } };
  });
}
