import {
  type ClassFinding,
  type ClassKind,
  listRuleNames,
  type PolicyStore,
  quote,
  type Resource,
} from "@classgate/policy";
import type { RuleObject } from "../manifests/rule-objects.ts";

/**
 * Detects names that a rule allows although no such class exists. The input files may omit classes, so only kinds with
 * at least one loaded class are checked, or every kind if the policy is a snapshot.
 */
export class MissingClassDetector {
  readonly #policy: PolicyStore;
  readonly #kinds: readonly ClassKind[];

  constructor(policy: PolicyStore, isResourceLoaded: (resource: Resource) => boolean) {
    this.#policy = policy;
    this.#kinds = policy.classKinds.filter(({ resource, nameOnly }) => !nameOnly && isResourceLoaded(resource));
  }

  /** Returns a warning if the requested or defaulted class does not exist. */
  getReferenceWarning({ classKind, requested, applied, field }: ClassFinding): string | undefined {
    const kind = this.#kinds.find(({ kind }) => kind === classKind);
    const name = applied ?? requested;
    if (!kind || !name || this.#policy.get(kind.resource, name)) return undefined;
    return `${classKind} ${quote(name)} is allowed, but the policy has no such class (${field}). Check its spelling, or create it.`;
  }

  /** Returns a warning for each missing class that the Tenant, ClassPolicy or ClassGrant `fileObject` lists. */
  getRuleWarnings(fileObject: RuleObject): string[] {
    return this.#kinds.flatMap(({ kind, resource }) => {
      if (fileObject.resource === "classquotas" || fileObject.resource === "classdefinitions") return [];
      const names =
        fileObject.resource === "classgrants"
          ? this.#policy.get(fileObject.resource, fileObject.name)?.classes[resource]
          : listRuleNames(this.#policy.get(fileObject.resource, fileObject.name)?.rules[resource]);
      return [...new Set(names)]
        .filter((name) => name !== "" && !this.#policy.get(resource, name))
        .map((name) => `${kind} ${quote(name)} is listed, but the policy has no such class.`);
    });
  }
}
