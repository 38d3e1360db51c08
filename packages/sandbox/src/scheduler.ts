import { type ApiClient, expectSuccess, type Manifest } from "./api-client.ts";
import type { ControlPlane } from "./control-plane.ts";
import type { Host } from "./host.ts";
import type { ManagedProcess } from "./managed-process.ts";
import { findPrograms } from "./programs/find.ts";

/** Starts the kube-scheduler of the control plane's version. It serves no port, so it is ready once it runs. */
export async function startScheduler(host: Host, { kubeconfig, version }: ControlPlane): Promise<ManagedProcess> {
  const programs = await findPrograms(["kube-scheduler"], { kubernetes: version });
  const flags = ["--secure-port=0", "--leader-elect=false", "--kube-api-qps=1000", "--kube-api-burst=2000"];
  const scheduler = host.addProcess({
    name: "kube-scheduler",
    command: [programs["kube-scheduler"], `--kubeconfig=${kubeconfig}`, ...flags],
    env: {},
    probe: async () => true,
  });
  await scheduler.start();
  return scheduler;
}

/**
 * Creates a Node with the `allocatable` resources. It has no kubelet: its pods are bound but never run, and a deleted one
 * stays Terminating until it is deleted with a grace period of 0.
 */
export async function createNode(
  api: ApiClient,
  name: string,
  allocatable: Record<string, string>,
  taints: readonly object[] = [],
): Promise<Manifest> {
  const capacity = { pods: "110", ...allocatable };
  const metadata = { name, labels: { "kubernetes.io/hostname": name } };
  const node = { apiVersion: "v1", kind: "Node", metadata, status: { capacity, allocatable: capacity } };
  await expectSuccess(api.create(node));
  // This replaces the not-ready taint, which the API server adds to a new Node.
  return expectSuccess(api.patch(node, { spec: { taints } }));
}
