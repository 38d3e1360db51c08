import { LRUCache } from "lru-cache";
import { getListedNames, getUsableNames } from "./describe.ts";
import { evaluateClassName } from "./evaluate-name.ts";
import type { Resolution } from "./resolution.ts";

const MAX_SUGGESTIONS = 10;

/** Up to `MAX_SUGGESTIONS` alternative names, including the default, and the total count. */
export interface Suggestions {
  readonly names: readonly string[];
  readonly total: number;
  /** True if `names` is empty because all that pass are retired. */
  readonly onlyRetired: boolean;
}

const suggestionCache = new LRUCache<string, Suggestions, Resolution>({
  max: 4096,
  memoMethod: (_fingerprint, _stale, { context }) => computeSuggestions(context),
});

/** Returns the existing classes that pass every block and are not retired, or else the listed names that do. */
export function suggestClasses(resolution: Resolution): Suggestions {
  return suggestionCache.memo(resolution.fingerprint, { context: resolution });
}

function computeSuggestions(resolution: Resolution): Suggestions {
  const filterNames = (names: readonly string[], outcome: "allowed" | "admitted"): string[] | undefined => {
    const current = names.filter(
      (name) => !resolution.classes.get(name)?.replacedBy && evaluateClassName(resolution, name)[outcome],
    );
    return current.length > 0 ? current : undefined;
  };

  const usable = getUsableNames(resolution);
  const listed = getListedNames(resolution);
  const hasDenyBlock = resolution.blocks.some(({ enforcement }) => enforcement === "deny");
  const existing = filterNames(usable, "allowed");
  const names =
    (existing?.some(Boolean) ? existing : filterNames(listed, "allowed")) ??
    // A rule under `warn` or `audit` may allow nothing. A denial must still have suggestions.
    (hasDenyBlock ? filterNames(usable, "admitted") : undefined) ??
    [];

  const shown = names.slice(0, MAX_SUGGESTIONS);
  const defaultName = (resolution.default ?? resolution.auditDefault)?.name ?? "";
  if (names.includes(defaultName) && !shown.includes(defaultName)) shown.splice(-1, 1, defaultName);
  const isRetiredAndPasses = (name: string): boolean =>
    Boolean(resolution.classes.get(name)?.replacedBy) && evaluateClassName(resolution, name).allowed;
  return { names: shown, total: names.length, onlyRetired: names.length === 0 && usable.some(isRetiredAndPasses) };
}
