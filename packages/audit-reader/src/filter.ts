import { encodeSubjectToken } from "@classgate/bus";
import type { Filter } from "./options.ts";

export function getFilterSubject({ category, tenant, outcome }: Filter): string {
  if (outcome !== undefined && category !== undefined && category !== "decision") {
    throw new Error(`only decisions have an outcome, but the category is ${JSON.stringify(category)}`);
  }
  const parts = [outcome === undefined ? category : "decision", tenant, outcome];
  return `classgate.audit.${parts.map((part) => (part === undefined ? "*" : encodeSubjectToken(part))).join(".")}`;
}
