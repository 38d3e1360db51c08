import { createFieldError, type FieldError } from "../fields/error.ts";
import { asList, asObject, asString, type Path } from "../json.ts";
import { limits } from "../limits.ts";
import { createAliasConflictError } from "../rules/block.ts";
import type { RuleDocument } from "../rules/document.ts";
import { OWNER_KINDS } from "./schema.ts";

export interface Owner {
  kind: (typeof OWNER_KINDS)[number];
  /** For a ServiceAccount, its user name: `system:serviceaccount:NAMESPACE:NAME`. */
  name: string;
  clusterRoles?: readonly string[];
}

const SERVICE_ACCOUNT = /^system:serviceaccount:[^:]+:[^:]+$/;

/** Returns the valid owners in `owners` and `owner`. An invalid one is omitted, and so gets no RBAC permissions. */
export function readOwners({ content }: RuleDocument): { owners: Owner[]; errors: FieldError[] } {
  const errors: FieldError[] = [];
  const parseOwner = (value: unknown, path: Path): Owner[] => {
    const { kind: kindText, name: nameText, clusterRoles } = asObject(value);
    const kind = OWNER_KINDS.find((known) => known === kindText);
    const name = asString(nameText);
    if (kind === undefined || name === "") return [];
    if (kind === "ServiceAccount" && !SERVICE_ACCOUNT.test(name)) {
      errors.push(
        createFieldError("FieldValueInvalid", [...path, "name"], "must be system:serviceaccount:NAMESPACE:NAME", name),
      );
      return [];
    }
    if (clusterRoles === undefined) return [{ kind, name }];
    return [{ kind, name, clusterRoles: asList(clusterRoles).map(asString).filter(Boolean) }];
  };
  const owners = asList(content.owners)
    .slice(0, limits.owners)
    .flatMap((owner, index) => parseOwner(owner, ["spec", "owners", index]));
  const [single] = parseOwner(content.owner, ["spec", "owner"]);
  if (single === undefined) return { owners, errors };
  if (owners.length === 0) return { owners: [single], errors };
  if (!owners.some(({ kind, name }) => kind === single.kind && name === single.name)) {
    errors.push(createAliasConflictError(["spec", "owner"], "spec.owners"));
  }
  return { owners, errors };
}

/** Capsule adds to `status.owners` those that it finds by selector or promotes. */
export function readStatusOwners(status: unknown): Owner[] {
  return asList(asObject(status).owners)
    .slice(0, limits.owners)
    .flatMap((owner) => {
      const kind = OWNER_KINDS.find((known) => known === asObject(owner).kind);
      const name = asString(asObject(owner).name);
      return kind && name ? [{ kind, name }] : [];
    });
}
