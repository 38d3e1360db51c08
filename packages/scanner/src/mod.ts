export {
  evaluateStoredObject,
  getNamespaceFingerprint,
  getResolutionFingerprint,
  UNRESTRICTED_FINGERPRINT,
} from "./evaluate.ts";
export { type ScannedObject, type ScanOptions, scanObjects } from "./scan.ts";
export { listKindsForResource, toSubmittedObject } from "./submitted-object.ts";
export type { Workload } from "./workloads.ts";
