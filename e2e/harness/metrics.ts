import type { Sandbox } from "@classgate/sandbox";

/** Returns the sum of the metric `name` with `labels` over the replicas of `workload`. */
export async function sumMetric(
  sandbox: Sandbox,
  workload: string,
  name: string,
  labels?: Record<string, string>,
): Promise<number> {
  const scrapes = await Promise.all(sandbox.listReplicas(workload).map((replica) => replica.scrapeMetrics()));
  return scrapes.reduce((sum, metrics) => sum + metrics.getValue(name, labels), 0);
}

/** Returns the number of reviews that the admission replicas have handled. */
export function getReviewCount(sandbox: Sandbox): Promise<number> {
  return sumMetric(sandbox, "admission", "classgate_reviews_total");
}
