export { getClusterQueuePatch } from "./defaults.ts";
export { validateClusterQueue } from "./validate.ts";
