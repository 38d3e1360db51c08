import type { PolicyStore } from "../policy-store.ts";
import { createDefaultResolver, getStoredResolver } from "../resolve/default-resolver.ts";
import type { ClassPolicyEntry } from "../resources/class-policy.ts";
import type { ValidationWarning } from "../rules/validation.ts";
import { matchesLabelSelector } from "../selector.ts";
import { quote } from "../text.ts";

/** Validation shares a thread with the admission of pods, so it examines at most this many selected namespaces. */
const MAX_NAMESPACES = 200;

/** Returns a warning for each kind whose default from another rule `entry` would deny, leaving no default. */
export function getLostDefaultWarnings(policy: PolicyStore, entry: ClassPolicyEntry): ValidationWarning[] {
  const kinds = policy.classKinds.filter(({ resource }) => entry.rules[resource]?.enforcement === "deny");
  if (kinds.length === 0) return [];
  const selected = policy
    .listNamespaces()
    .filter(({ labels }) => matchesLabelSelector(entry.namespaceSelector ?? {}, labels))
    .slice(0, MAX_NAMESPACES);
  const resolveBefore = getStoredResolver(policy);
  const resolveAfter = createDefaultResolver(policy, entry);

  return kinds.flatMap((kind) => {
    for (const namespace of selected) {
      const lost = resolveBefore(namespace, kind);
      const { origin } = lost?.block ?? {};
      if (!lost || !origin || (origin.kind === "ClassPolicy" && origin.name === entry.name)) continue;
      if (resolveAfter(namespace, kind)) continue;
      const description = `${kind.kind} ${quote(lost.name)}, the default of ${origin.kind} ${quote(origin.name)}`;
      return [
        {
          text: `spec.${kind.key} denies ${description}, so namespaces such as ${quote(namespace.name)} get no default`,
        },
      ];
    }
    return [];
  });
}
