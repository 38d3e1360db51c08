// Finds the templates in an object, from which a controller creates other objects.
import { asObject, type Path, visitValuesAt } from "../json.ts";
import type { ClassKind } from "../kinds/kind.ts";
import type { ResourceLayout } from "./resource-layout.ts";

export interface ExtractedTemplate {
  readonly subject: unknown;
  readonly path: Path;
  readonly kinds: readonly ClassKind[];
  readonly createsPods: boolean;
}

// Deeper than any job kind nests its pod templates.
const MAX_TEMPLATE_DEPTH = 16;

export function extractTemplates(
  { templates, searchedPodKinds }: ResourceLayout,
  object: unknown,
): ExtractedTemplate[] {
  const found: ExtractedTemplate[] = [];
  if (searchedPodKinds) {
    findPodTemplates(asObject(object).spec, ["spec"], (subject, path) =>
      found.push({ subject, path, kinds: searchedPodKinds, createsPods: true }),
    );
  }
  for (const { path, kinds, createsPods } of templates) {
    visitValuesAt(object, path, (subject, templatePath) =>
      found.push({ subject, path: [...templatePath], kinds, createsPods }),
    );
  }
  return found;
}

/** In a kind of unknown layout, anything whose spec has containers or a priorityClassName is a pod template. */
function findPodTemplates(value: unknown, path: Path, visit: (template: unknown, path: Path) => void): void {
  if (typeof value !== "object" || value === null || path.length > MAX_TEMPLATE_DEPTH) return;
  const spec = asObject(asObject(value).spec);
  if (spec.containers !== undefined || spec.priorityClassName !== undefined) {
    visit(value, path);
    return;
  }
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    if (typeof child === "object") findPodTemplates(child, [...path, key], visit);
  }
}
