// `classgate classes` sends a dry run of a pod, so the API server's authorization of that create decides who gets a
// response, and for which namespace. Only a denial can return a long message.
import { CLASSES_RESPONSE_PREFIX, describeNamespace, type NamespaceDescription, quote } from "@classgate/policy";
import { describeNamespaceQuotas, type GroupDescription } from "@classgate/quota";
import type { HandlerDependencies } from "./dependencies.ts";
import { createForbiddenStatus, createUnavailableStatus, type Handler } from "./review.ts";

export function createClassesQueryHandler({ source, refresh, ledgers }: HandlerDependencies): Handler {
  return async ({ namespace: name, dryRun }, { observe }) => {
    if (!dryRun) return {};
    await refresh({ namespace: name });
    const namespace = source.policy.getNamespace(name);
    if (namespace === undefined) {
      return { status: createUnavailableStatus(`Classgate does not know namespace ${quote(name)} yet. Try again.`) };
    }
    const description = describeNamespace(source.policy, namespace, { now: Date.now(), observe, partial: true });
    // A ledger that cannot be read leaves only its usage unknown.
    const groups = await describeNamespaceQuotas(source.policy, namespace, async (ledgerName) =>
      ledgers?.read(ledgerName).catch(() => undefined),
    );
    const quotas = groups.map((group) => omitDeniedClasses(group, description));
    return { status: createForbiddenStatus(CLASSES_RESPONSE_PREFIX + JSON.stringify({ ...description, quotas })) };
  };
}

/** Returns `group` without the limits whose classes `description` omits as denied, unless the group still uses them. */
function omitDeniedClasses(group: GroupDescription, { kinds }: NamespaceDescription): GroupDescription {
  const limits = group.limits.filter(({ classKind, names, used }) => {
    const { rules = [], classes = [] } = kinds.find(({ kind }) => kind === classKind) ?? {};
    return rules.length === 0 || (used ?? "0") !== "0" || !names || classes.some(({ name }) => names.includes(name));
  });
  return { ...group, limits };
}
