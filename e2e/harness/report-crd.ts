import { buildStubCrd } from "./stub-crds.ts";

const string = { type: "string" };
const integer = { type: "integer" };
const object = (properties: object, required: string[] = []) => ({ type: "object", properties, required });
const list = (items: object) => ({ type: "array", items });
const result = { type: "string", enum: ["pass", "fail", "warn", "error", "skip"] };

/** The fields of an OpenReports Report that Classgate may use. A server-side apply of any other is rejected. */
export const reportCrd = buildStubCrd(
  { group: "openreports.io", versions: ["v1alpha1"], resource: "reports", kind: "Report" },
  "Namespaced",
  object({
    source: string,
    configuration: object({ limits: object({ maxResults: integer, statusFilter: list(result) }) }, ["limits"]),
    summary: object({ pass: integer, fail: integer, warn: integer, error: integer, skip: integer }),
    results: list(
      object(
        {
          source: string,
          policy: string,
          rule: string,
          category: string,
          result,
          message: string,
          timestamp: object({ seconds: integer, nanos: integer }, ["seconds", "nanos"]),
          resources: list(object({ apiVersion: string, kind: string, namespace: string, name: string, uid: string })),
          properties: { type: "object", additionalProperties: string },
        },
        ["policy"],
      ),
    ),
  }),
);
