import { relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../../../../package.json" with { type: "json" };
import { STDIN } from "../manifests/sources.ts";
import { type CheckFinding, type CheckResult, countFindings } from "./findings.ts";

/** Defaults and skipped namespaces are omitted, since code scanning would open an alert for each. */
const RULES = [
  { id: "violation", level: "error", text: "A rule denies this object, or the objects created from it." },
  { id: "undecided", level: "error", text: "A Tenant, namespace or class that the decision needs is unknown." },
  { id: "invalid", level: "error", text: "The file cannot be read as Kubernetes objects." },
  {
    id: "warning",
    level: "warning",
    text: "This is admitted, but violates an unenforced rule or is likely a mistake.",
  },
];

/** Returns `result` as a SARIF 2.1.0 log. */
export function toSarif(result: CheckResult): object {
  const rules = RULES.map(({ id, level, text }) => ({
    id,
    shortDescription: { text },
    defaultConfiguration: { level },
  }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: manifest.name, version: manifest.version, rules } },
        invocations: [{ executionSuccessful: countFindings(result, "invalid") === 0 }],
        results: result.findings.flatMap(toResults),
      },
    ],
  };
}

function toResults({ type, file, line, object, rule, message }: CheckFinding): object[] {
  const ruleIndex = RULES.findIndex(({ id }) => id === type);
  if (ruleIndex < 0) return [];
  return [
    {
      ruleId: type,
      ruleIndex,
      level: RULES[ruleIndex]?.level,
      message: { text: object ? `${object.kind} ${object.name}: ${message}` : message },
      locations: [
        { physicalLocation: { artifactLocation: getArtifactLocation(file), region: { startLine: line ?? 1 } } },
      ],
      properties: { rule },
    },
  ];
}

/** Standard input has no URI, but code scanning rejects a result without one. */
function getArtifactLocation(file: string): object {
  return file === STDIN ? { uri: "stdin", description: { text: "Standard input" } } : { uri: toUri(file) };
}

/** Returns a URI relative to the working directory if possible, which code scanning treats as the repository root. */
function toUri(file: string): string {
  const segments = relative(".", file).split(sep);
  return segments[0] === ".." ? pathToFileURL(file).href : segments.map(encodeURIComponent).join("/");
}
