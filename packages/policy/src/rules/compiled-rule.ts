// Evaluates names against one block. A denied name is never allowed, and a default of the block always is. Any other
// is allowed if it matches the list, the regex or the class selector, and is within the limits. A block with none of
// those three matchers, not even an empty one, allows whatever its deny list and limits permit, if it has any.
import { LRUCache } from "lru-cache";
import type { ClassList } from "../class-list.ts";
import { MAX_NAME_LENGTH } from "../fields/names.ts";
import type { ClassKind, PriorityAttributes } from "../kinds/kind.ts";
import { matchesRegex } from "../regex.ts";
import { type Labels, matchesLabelSelector } from "../selector.ts";
import { hasMatchers, type Rule, toSupportedRule } from "./rule.ts";

/** The result of one block for one name. The common ones are constants, so evaluating a name allocates nothing. */
interface RuleResult {
  allowed: boolean;
  /** The part of the rule that determined the result. */
  rule: string;
}

/** The result for a name that is one of the rule's defaults. */
interface DefaultResult extends RuleResult {
  name: string;
}

export type RuleOwnerKind = "Tenant" | "ClassPolicy";

const LISTED: RuleResult = { allowed: true, rule: "allowed" };
const MATCHES_REGEX: RuleResult = { allowed: true, rule: "allowedRegex" };
const MATCHES_SELECTOR: RuleResult = { allowed: true, rule: "selector" };
const WITHIN_LIMITS: RuleResult = { allowed: true, rule: "withinLimits" };
const NOT_DENIED: RuleResult = { allowed: true, rule: "notDenied" };
const UNRESTRICTED: RuleResult = { allowed: true, rule: "unrestricted" };
const NEEDS_NO_CLASS: RuleResult = { allowed: true, rule: "noClass" };
const DENIED: RuleResult = { allowed: false, rule: "denied" };
const DENIED_BY_REGEX: RuleResult = { allowed: false, rule: "deniedRegex" };
const NOT_LISTED: RuleResult = { allowed: false, rule: "notListed" };
const TOO_HIGH: RuleResult = { allowed: false, rule: "maxValue" };
const PREEMPTS: RuleResult = { allowed: false, rule: "allowPreemption" };
const UNKNOWN_CLASS: RuleResult = { allowed: false, rule: "unknownClass" };
const OVERSIZED_CLASS: RuleResult = { allowed: false, rule: "closedClass" };
const NEEDS_CLASS: RuleResult = { allowed: false, rule: "classRequired" };
const INVALID_RULE: RuleResult = { allowed: false, rule: "invalidRule" };

const MAX_REGEX_RESULTS = 256;

/** A rule compiled for evaluation in constant time, regardless of the length of its lists. */
export class CompiledRule {
  readonly kind: ClassKind;
  readonly source: Rule;
  readonly classes: ClassList;
  /** Whether the block does nothing but deny names. */
  readonly onlyDenies: boolean;
  /** The result for a name that is not denied, if the block has no list, regex or selector. */
  readonly #unmatched: RuleResult | undefined;
  readonly #hasLimits: boolean;
  readonly #requiresClass: boolean;
  readonly #listed: ReadonlySet<string>;
  readonly #denied: ReadonlySet<string>;
  readonly #allowedRegex: (name: string) => boolean;
  readonly #deniedRegex: (name: string) => boolean;
  readonly #defaultsByName = new Map<string, DefaultResult>();
  readonly #fallback: DefaultResult | undefined;
  readonly #byNamespace: readonly (DefaultResult & NonNullable<Rule["defaults"]>[number])[];

  constructor(kind: ClassKind, rule: Rule, classes: ClassList, ownerKind: RuleOwnerKind) {
    const source = toSupportedRule(rule);
    this.kind = kind;
    this.source = source;
    this.classes = classes;
    this.#listed = new Set(source.allowed);
    this.#denied = new Set(source.denied);
    // An annotation can hold a "name" far longer than any class's, which would only cost time and memory.
    this.#allowedRegex = createRegexMatcher(source.allowedRegex, false);
    this.#deniedRegex = createRegexMatcher(source.deniedRegex, true);
    this.#fallback =
      source.default === undefined ? undefined : { name: source.default, allowed: true, rule: "default" };
    this.#byNamespace = (source.defaults ?? []).map((entry, index) => ({
      ...entry,
      name: entry.value,
      allowed: true,
      rule: `defaults[${index}]`,
    }));
    for (const entry of [this.#fallback, ...this.#byNamespace])
      if (entry) this.#defaultsByName.getOrInsert(entry.name, entry);

    const hasDenials = Boolean(source.denied ?? source.deniedRegex);
    const hasDefaults = this.#defaultsByName.size > 0;
    const isDefaultsOnly = hasDefaults && ownerKind === "ClassPolicy";
    this.#hasLimits = source.maxValue !== undefined || source.allowPreemption === false;
    const narrows = hasMatchers(source) || this.#hasLimits;
    this.onlyDenies = hasDenials && !narrows && !hasDefaults;
    this.#requiresClass = narrows || !(this.onlyDenies || isDefaultsOnly);
    if (hasMatchers(source)) this.#unmatched = undefined;
    else if (this.#hasLimits) this.#unmatched = WITHIN_LIMITS;
    else if (hasDenials) this.#unmatched = NOT_DENIED;
    else this.#unmatched = isDefaultsOnly ? UNRESTRICTED : NOT_LISTED;
  }

  /** True if the block has no list, regex or selector, and allows every name that its denials and limits permit. */
  get allowsUnmatched(): boolean {
    return this.#unmatched?.allowed === true;
  }

  /** Returns each distinct default. */
  listDefaults(): Iterable<DefaultResult> {
    return this.#defaultsByName.values();
  }

  /** Returns the default for a namespace with `labels`. Without `labels`, no namespace selector matches. */
  findDefault(labels: Labels | undefined): DefaultResult | undefined {
    for (const entry of this.#byNamespace) {
      const selector = entry.namespaceSelector;
      if (selector === undefined || (labels && matchesLabelSelector(selector, labels))) return entry;
    }
    return this.#fallback;
  }

  /** Returns the result for `name`, which is null for no class. `objectPriority` overrides the class's attributes. */
  evaluate(name: string | null, objectPriority?: PriorityAttributes): RuleResult {
    if (name === null) return this.#evaluateWithoutClass(objectPriority);
    if (this.source.invalid) return INVALID_RULE;
    if (this.#denied.has(name)) return DENIED;
    if (this.#deniedRegex(name)) return DENIED_BY_REGEX;
    if (this.classes.get(name)?.closed) return OVERSIZED_CLASS;
    const asDefault = this.#defaultsByName.get(name);
    if (asDefault) return asDefault;
    const match = this.#unmatched ?? this.#match(name);
    return (match.allowed && this.findExceededLimit(name, objectPriority)) || match;
  }

  /** Returns the violation if `name` is not within the limits. */
  findExceededLimit(name: string, objectPriority?: PriorityAttributes): RuleResult | undefined {
    if (!this.#hasLimits) return undefined;
    const attributes = objectPriority ?? this.classes.get(name);
    if (attributes?.value === undefined) return UNKNOWN_CLASS;
    if (attributes.value > (this.source.maxValue ?? Number.POSITIVE_INFINITY)) return TOO_HIGH;
    if (this.source.allowPreemption !== false) return undefined;
    return (attributes.preempts ?? this.classes.get(name)?.preempts ?? true) ? PREEMPTS : undefined;
  }

  #evaluateWithoutClass(objectPriority: PriorityAttributes | undefined): RuleResult {
    const { invalid, maxValue } = this.source;
    const { withoutClass, valueWithoutClass } = this.kind;
    if (invalid && (invalid.hasDefault || withoutClass !== "admitted")) return INVALID_RULE;
    if (withoutClass === "asEmpty") return this.evaluate("").allowed ? NEEDS_NO_CLASS : NEEDS_CLASS;
    if (withoutClass === "refused" && this.#requiresClass) return NEEDS_CLASS;
    if (maxValue === undefined || valueWithoutClass === undefined) return NEEDS_NO_CLASS;
    return (objectPriority?.value ?? valueWithoutClass) > maxValue ? TOO_HIGH : NEEDS_NO_CLASS;
  }

  #match(name: string): RuleResult {
    if (this.#listed.has(name)) return LISTED;
    if (this.#allowedRegex(name)) return MATCHES_REGEX;
    const { selector } = this.source;
    if (selector === undefined || name === "") return NOT_LISTED;
    const entry = this.classes.get(name);
    if (entry === undefined) return UNKNOWN_CLASS;
    return matchesLabelSelector(selector, entry.labels) ? MATCHES_SELECTOR : NOT_LISTED;
  }
}

const matchesNothing = (): boolean => false;

/** Returns a matcher for `regex` that caches its results, since only a few regexes stay compiled. */
function createRegexMatcher(regex: string | undefined, ifTooLong: boolean): (name: string) => boolean {
  if (regex === undefined) return matchesNothing;
  // Unlike `max`, `maxSize` does not preallocate, which matters with thousands of rules.
  const results = new LRUCache<string, boolean>({
    maxSize: MAX_REGEX_RESULTS,
    sizeCalculation: () => 1,
    memoMethod: (name) => matchesRegex(regex, name),
  });
  return (name) => (name.length > MAX_NAME_LENGTH ? ifTooLong : results.memo(name));
}
