import { type ApiClient, expectSuccess, type Json } from "./api-client.ts";
import { createNode } from "./scheduler.ts";
import { waitUntil } from "./wait-until.ts";

const NODE_NAME = "demo-node";
/** Keeps users' own pods off the Node, where nothing would complete their deletion. */
const TAINT = { key: "classgate.dev/demo", effect: "NoSchedule" };

/** Lets a pod of tenant oil preempt one of tenant gas, and returns the lines that describe it. Needs kube-scheduler. */
export async function runPreemptionDemo(api: ApiClient, signal: AbortSignal): Promise<string[]> {
  await createNode(api, NODE_NAME, { cpu: "1" }, [TAINT]);
  const createPod = (namespace: string, name: string, priorityClassName: string): Promise<Json> => {
    const containers = [{ name, image: "nginx", resources: { requests: { cpu: "1" } } }];
    const spec = { priorityClassName, containers, tolerations: [TAINT] };
    return expectSuccess(api.create({ apiVersion: "v1", kind: "Pod", metadata: { name, namespace }, spec }));
  };
  const victim = await createPod("gas-production", "batch", "tier-bronze");
  const isBound = async () => (await expectSuccess(api.get(victim))).spec.nodeName === NODE_NAME;
  await waitUntil(isBound, { what: "the pod batch to be bound", signal });
  await createPod("oil-production", "checkout", "gold");
  const query = { fieldSelector: "reason=Preempted" };
  const hasEvent = async () =>
    (await expectSuccess(api.list("v1", "Event", "gas-production", { query }))).items.length > 0;
  await waitUntil(hasEvent, { what: "the pod batch to be preempted", signal });
  return [
    `Pod "checkout" in namespace oil-production asked for gold, and ${NODE_NAME} was full:`,
    `  kube-scheduler preempted "batch" (tier-bronze) in namespace gas-production.`,
  ];
}
