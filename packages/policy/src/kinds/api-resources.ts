// The resources that more than one table names.
import type { ApiResource } from "./kind.ts";

export function defineApiResource(group: string, version: string, kind: string): ApiResource {
  return { group, versions: [version], resource: `${kind.toLowerCase()}s`, kind };
}

export const pods = defineApiResource("", "v1", "Pod");
export const persistentVolumeClaims = defineApiResource("", "v1", "PersistentVolumeClaim");
export const jobs = defineApiResource("batch", "v1", "Job");
export const deployments = defineApiResource("apps", "v1", "Deployment");
export const statefulSets = defineApiResource("apps", "v1", "StatefulSet");
export const jobSets = defineApiResource("jobset.x-k8s.io", "v1alpha2", "JobSet");
export const leaderWorkerSets = defineApiResource("leaderworkerset.x-k8s.io", "v1", "LeaderWorkerSet");
export const disaggregatedSets = defineApiResource("disaggregatedset.x-k8s.io", "v1", "DisaggregatedSet");
export const rayJobs = defineApiResource("ray.io", "v1", "RayJob");
export const rayClusters = defineApiResource("ray.io", "v1", "RayCluster");
export const rayServices = defineApiResource("ray.io", "v1", "RayService");
export const jaxJobs = defineApiResource("kubeflow.org", "v1", "JAXJob");
export const paddleJobs = defineApiResource("kubeflow.org", "v1", "PaddleJob");
export const pyTorchJobs = defineApiResource("kubeflow.org", "v1", "PyTorchJob");
export const tfJobs = defineApiResource("kubeflow.org", "v1", "TFJob");
export const xgboostJobs = defineApiResource("kubeflow.org", "v1", "XGBoostJob");
export const mpiJobs = defineApiResource("kubeflow.org", "v2beta1", "MPIJob");
export const sparkApplications = defineApiResource("sparkoperator.k8s.io", "v1beta2", "SparkApplication");

/** Every kind that Kueue integrates. */
export const jobKinds: readonly ApiResource[] = [
  jobs,
  pods,
  deployments,
  statefulSets,
  jobSets,
  leaderWorkerSets,
  disaggregatedSets,
  rayJobs,
  rayClusters,
  rayServices,
  jaxJobs,
  paddleJobs,
  pyTorchJobs,
  tfJobs,
  xgboostJobs,
  mpiJobs,
  sparkApplications,
  defineApiResource("trainer.kubeflow.org", "v1alpha1", "TrainJob"),
  defineApiResource("workload.codeflare.dev", "v1beta2", "AppWrapper"),
];

/** Returns the `apiVersion` of objects in `group`, such as `v1` or `batch/v1`. */
export function formatApiVersion(group: string, version: string): string {
  return group ? `${group}/${version}` : version;
}

/** Returns the group of `apiVersion`, which is "" for the core group. */
export function getApiGroup(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
}
