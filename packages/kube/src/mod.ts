export { ApiError, hasStatus, ignoreStatus, KubeClient } from "./client.ts";
export { type Collection, getCollectionPath, listPages, type Page } from "./collection.ts";
export { type DiscoveredResource, discoverResource, discoverVersions } from "./discovery.ts";
export { loadKubeconfigConnection } from "./kubeconfig.ts";
export type { KubeObject, k8s } from "./models.ts";
export { Reflector } from "./reflector.ts";
export { watchCollection } from "./watch.ts";
