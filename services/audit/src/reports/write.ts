import { getErrorMessage, RateLimiter } from "@classgate/async";
import { getCollectionPath, hasStatus, type KubeClient, listPages } from "@classgate/kube";
import { computeHexDigest } from "@classgate/policy";
import type { Logger } from "@classgate/service-host";
import { MAX_VIOLATIONS_PER_NAMESPACE, type NamespaceResults } from "./scan-results.ts";

const VERSION = "v1alpha1";
const NAME = "classgate";
const DIGEST_ANNOTATION = "classgate.dev/digest";
const MANAGED_BY_LABEL = "app.kubernetes.io/managed-by";
const WRITES_PER_SECOND = 50;
const reports = { group: "openreports.io", versions: [VERSION], resource: "reports" };

export interface WriteOptions {
  readonly client: KubeClient;
  readonly log: Logger;
  readonly signal: AbortSignal;
  /** The namespaces that were scanned, or undefined for all. */
  readonly scope: ReadonlySet<string> | undefined;
}

/** Applies or deletes the Reports that differ from `resultsByNamespace`. Does nothing if the CRD is not installed. */
export async function writeReports(
  resultsByNamespace: ReadonlyMap<string, NamespaceResults>,
  options: WriteOptions,
): Promise<void> {
  const { client, log, signal, scope } = options;
  const stored = await listStoredDigests(client, signal);
  if (stored === undefined) return;
  const rateLimiter = new RateLimiter(WRITES_PER_SECOND);

  for (const namespace of new Set([...resultsByNamespace.keys(), ...stored.keys()])) {
    const results = resultsByNamespace.get(namespace);
    const body = results && buildReport(namespace, results);
    if (scope?.has(namespace) === false || body?.metadata.annotations[DIGEST_ANNOTATION] === stored.get(namespace))
      continue;
    await rateLimiter.acquire(signal);
    const path = `${getCollectionPath({ ...reports, namespace }, VERSION)}/${NAME}`;
    const apply = { body, query: { fieldManager: NAME, force: "true" }, contentType: "application/apply-patch+yaml" };
    await client.call(body ? "PATCH" : "DELETE", path, { ...(body && apply), signal }).catch((err) => {
      // A failure in one namespace, which may be terminating or have a quota, must not block the other Reports.
      if (!hasStatus(err, 400, 403, 404, 413, 422)) throw err;
      if (!hasStatus(err, 404)) log.warn({ namespace, reason: getErrorMessage(err) }, "cannot write a Report");
    });
  }
}

async function listStoredDigests(client: KubeClient, signal: AbortSignal): Promise<Map<string, string> | undefined> {
  const selectors = {
    metadataOnly: true,
    labelSelector: `${MANAGED_BY_LABEL}=${NAME}`,
    fieldSelector: `metadata.name=${NAME}`,
  };
  let digests: Map<string, string> | undefined;
  for await (const { items } of listPages(client, { ...reports, ...selectors }, { signal })) {
    digests ??= new Map();
    for (const { metadata } of items)
      digests.set(metadata.namespace ?? "", metadata.annotations?.[DIGEST_ANNOTATION] ?? "");
  }
  return digests;
}

function buildReport(namespace: string, { summary, violations: breaches }: NamespaceResults) {
  const results = [...breaches.values()].map((violation) => ({
    source: NAME,
    policy: violation.origin.name,
    rule: violation.rule,
    category: violation.classKind,
    result: violation.result,
    message: violation.message,
    resources: violation.examples.map((example) => ({ ...example, namespace })),
    properties: {
      class: violation.className,
      origin: violation.origin.kind,
      workload: `${violation.workload.kind}/${violation.workload.name}`,
      findings: String(violation.findings),
    },
  }));
  const timestamp = { seconds: Math.floor(Date.now() / 1000), nanos: 0 };
  return {
    apiVersion: `${reports.group}/${VERSION}`,
    kind: "Report",
    metadata: {
      name: NAME,
      namespace,
      labels: { [MANAGED_BY_LABEL]: NAME },
      annotations: { [DIGEST_ANNOTATION]: computeHexDigest([summary, results]) },
    },
    source: NAME,
    configuration: { limits: { maxResults: MAX_VIOLATIONS_PER_NAMESPACE, statusFilter: ["fail", "warn"] } },
    summary: { pass: 0, error: 0, skip: 0, ...summary },
    results: results.map((result) => ({ ...result, timestamp })),
  };
}
