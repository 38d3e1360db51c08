import { compareByName } from "../compare.ts";
import type { ClassResource } from "../kinds/kind.ts";
import type { PolicyStore } from "../policy-store.ts";
import { formatTruncatedList, quote } from "../text.ts";
import type { Rule } from "./rule.ts";

const MAX_LISTED_OWNERS = 5;

/** Returns a list for a message of the ClassPolicies and Tenants with a block for `resource` that `matches`, or "". */
export function describeBlockOwners(
  policy: PolicyStore,
  resource: ClassResource,
  matches: (rule: Rule) => boolean = () => true,
): string {
  const owners = Object.entries({ ClassPolicy: policy.list("classpolicies"), Tenant: policy.listTenants() }).flatMap(
    ([kind, entries]) =>
      entries
        .filter(({ rules: { [resource]: rule } }) => rule && matches(rule))
        .sort(compareByName)
        .map(({ name }) => `${kind} ${quote(name)}`),
  );
  return formatTruncatedList(owners, MAX_LISTED_OWNERS);
}
