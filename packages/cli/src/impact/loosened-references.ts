// Finds the references of a ClassDefinition that a proposal removes or narrows. Blocks no longer see those fields.
import { type DefinitionReference, formatGroupResource, formatReferencePath } from "@classgate/policy";

export interface ReferenceChange {
  /** Such as `certificates.cert-manager.io`. */
  resource: string;
  path: string;
  /** A predicate, such as `is removed`. A reference whose path or resource changes is removed. */
  change: string;
}

/** Returns each reference of `before` for which no reference of `after` evaluates at least the same objects. */
export function listReferenceChanges(
  before: readonly DefinitionReference[],
  after: readonly DefinitionReference[],
): ReferenceChange[] {
  return before.flatMap((reference) => {
    const resource = formatGroupResource(reference.resource);
    const path = formatReferencePath(reference.path);
    const successors = after.filter(
      (other) => formatGroupResource(other.resource) === resource && formatReferencePath(other.path) === path,
    );
    const change = describeNarrowing(reference, successors);
    return change === undefined ? [] : { resource, path, change };
  });
}

function describeNarrowing(
  { when, required, defaultable }: DefinitionReference,
  successors: readonly DefinitionReference[],
): string | undefined {
  if (successors.length === 0) return "is removed";
  const covering = successors.filter((other) => coversCondition(other.when, when));
  if (covering.length === 0) return "gets another when condition";
  if (covering.some((other) => other.required)) return undefined;
  if (required) return "is no longer required";
  return defaultable && !covering.some((other) => other.defaultable) ? "is no longer defaultable" : undefined;
}

/** True if every object that meets `before` also meets `after`. */
function coversCondition(after: DefinitionReference["when"], before: DefinitionReference["when"]): boolean {
  if (after === undefined) return true;
  if (after.field !== before?.field || after.equals !== before.equals) return false;
  return before.default !== before.equals || after.default === after.equals;
}
