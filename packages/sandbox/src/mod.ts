export { buildReviewForPod } from "./admission-only.ts";
export { ApiClient, type ApiResponse, expectSuccess, type Json, type Manifest } from "./api-client.ts";
export type { ApiProxy } from "./api-proxy.ts";
export { copyChart, parseManifests } from "./chart.ts";
export { installExamples } from "./examples.ts";
export { Host } from "./host.ts";
export { type HttpResponse, sendHttpRequest } from "./http.ts";
export { installManifests } from "./install-manifests.ts";
export type { Replica } from "./kubelet/replica.ts";
export type { ManagedProcess } from "./managed-process.ts";
export { Metrics } from "./metrics.ts";
export {
  type ChartOptions,
  defaultServices,
  type Runtime,
  type SandboxOptions,
  type ServiceName,
  type Workload,
} from "./options.ts";
export { getPackageRoot } from "./package-root.ts";
export { PortAllocator } from "./ports.ts";
export { findPrograms, getDenoPath } from "./programs/find.ts";
export { findPeer } from "./programs/peers.ts";
export { Reaper } from "./reaper.ts";
export { runSandbox } from "./run.ts";
export type { Sandbox, SandboxDescription } from "./sandbox.ts";
export { createNode } from "./scheduler.ts";
export { type BusIdentity, busIdentities } from "./secrets.ts";
export { startControlPlane, startSandbox } from "./start.ts";
export { waitUntil } from "./wait-until.ts";
