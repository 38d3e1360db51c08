import { dump, Type } from "js-yaml";
import { dumpSchema } from "../manifests/schema.ts";
import { toYaml } from "../terminal/print.ts";
import type { DraftObject } from "./draft-object.ts";

const LINE_WIDTH = 120;
const CONTINUATION_INDENT = " ".repeat(6);

/** Also quotes strings with characters at which kubectl's parser ends a plain scalar inside a flow collection. */
const flowSchema = dumpSchema.extend({
  implicit: [new Type("!flow-indicator", { kind: "scalar", resolve: (text) => /[?:]/.test(text) })],
});

/** Returns the YAML document of `object`, with a line for each field of its spec and long lists folded. */
export function formatDraftObject({ resource, manifest }: DraftObject): string {
  // A Tenant has fields that its operator wrote, such as annotations of several lines.
  if (resource === "tenants") return toYaml(manifest);
  const { spec, ...header } = manifest;
  // Each item of a quota gets its own line.
  const specFlowLevel = resource === "classquotas" ? 3 : 2;
  const text = dumpWithFlowLevel(header, 1) + dumpWithFlowLevel({ spec }, specFlowLevel);
  return text.split("\n").map(foldLine).join("\n");
}

function dumpWithFlowLevel(value: unknown, flowLevel: number): string {
  return dump(value, { schema: flowSchema, noRefs: true, lineWidth: -1, flowLevel });
}

/** Breaks `line` after commas. Inside a quoted scalar, YAML reads such a break as the one space that it replaces. */
function foldLine(line: string): string {
  const [first = "", ...parts] = line.split(/(?<=,) (?=\S)/);
  const lines = [first];
  for (const part of parts) {
    const joined = `${lines.at(-1)} ${part}`;
    if (joined.length <= LINE_WIDTH) lines[lines.length - 1] = joined;
    else lines.push(CONTINUATION_INDENT + part);
  }
  return lines.join("\n");
}
