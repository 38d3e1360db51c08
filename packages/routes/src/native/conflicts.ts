// The API server takes up to a second to load a changed admission policy, and meanwhile applies the previous defaults.
import { isDeepStrictEqual } from "node:util";
import type { Block } from "@classgate/policy";
import type { Plan } from "../plan.ts";
import type { Scope } from "../scopes.ts";
import type { NativeDefaults } from "./policy.ts";
import { type DefaultRow, type DefaultTable, listDefaults } from "./table.ts";

/** True if the routes of `plan` could call the webhook to deny a default that `previous` applies. */
export function deniesPreviousDefault(plan: Plan, previous: NativeDefaults): boolean {
  const getKey = ({ isTenant, owner }: Scope): string => `${isTenant}/${owner.name}`;
  const listOwnTerms = ({ terms }: Scope) => terms.filter(({ key }) => key !== plan.settings.tenantLabel);
  return previous.tables.some((table) => {
    const previousRows = new Map(table.rows.map((row) => [getKey(row.scope), row]));
    const hasPolicies = table.rows.some(({ scope }) => !scope.isTenant);
    return plan.scopes.some((scope) => {
      if (scope.isTenant && !previous.tenants.has(scope.owner.name)) return false;
      const row = previousRows.get(getKey(scope));
      const block = scope.blocks.find(({ rule }) => rule.kind.resource === table.kind.resource);
      if (row?.scope.owner === scope.owner) return false;
      // A fallback policy or a `tenantSelector` can start to apply to the default of a Tenant that changed.
      if (scope.isTenant && row && hasPolicies && listDefaults(row.block.rule).length > 0) {
        const isRelabelled = !isDeepStrictEqual(
          Reflect.get(row.scope.owner, "labels"),
          Reflect.get(scope.owner, "labels"),
        );
        if (isRelabelled || block?.enforcement !== row.block.enforcement) return true;
      }
      const before = row && isDeepStrictEqual(listOwnTerms(row.scope), listOwnTerms(scope)) ? row.block : undefined;
      return listReachingDefaults(table, scope, row).some((name) => denies(block, name) && !denies(before, name));
    });
  });
}

function listReachingDefaults(
  { defaults, policyDefaultCount }: DefaultTable,
  scope: Scope,
  row: DefaultRow | undefined,
): readonly string[] {
  return scope.isTenant
    ? [...defaults.slice(0, policyDefaultCount), ...(row ? listDefaults(row.block.rule) : [])]
    : defaults;
}

function denies(block: Block | undefined, name: string): boolean {
  return block?.enforcement === "deny" && !block.rule.evaluate(name).allowed;
}
