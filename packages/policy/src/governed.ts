import { EACH_ITEM, EACH_VALUE } from "./json.ts";
import * as apiResources from "./kinds/api-resources.ts";
import { type ApiResource, type ClassField, createClassField } from "./kinds/kind.ts";
import { classKinds } from "./kinds/table.ts";
import { workloadPriority } from "./kinds/workload-priority.ts";

/** A part of an object from which a controller creates other objects. */
export interface ObjectTemplate {
  path: readonly string[];
  creates: ApiResource;
}

export interface GovernedResource extends ApiResource {
  /** Whether classes are named in its templates, and not in its own spec. */
  template: boolean;
  /** Whether it is a custom job kind, which is evaluated only if it has Kueue's labels. */
  kueueOnly: boolean;
  templates: readonly ObjectTemplate[];
  /** PriorityClass names that Kueue prefers to those in the templates. */
  queuePriorities?: readonly ClassField[];
}

function getEphemeralVolumeTemplate(...pod: string[]): ObjectTemplate {
  return {
    path: [...pod, "spec", "volumes", EACH_ITEM, "ephemeral", "volumeClaimTemplate"],
    creates: apiResources.persistentVolumeClaims,
  };
}

function getPodTemplates(...path: string[]): ObjectTemplate[] {
  return [{ path, creates: apiResources.pods }, getEphemeralVolumeTemplate(...path)];
}

function defineWorkload(api: ApiResource, templates = getPodTemplates("spec", "template")): GovernedResource {
  return { ...api, template: true, kueueOnly: false, templates };
}

function defineCustomJob(api: ApiResource, templates: ObjectTemplate[]): GovernedResource {
  return { ...api, template: true, kueueOnly: true, templates };
}

function getRayTemplates(...spec: string[]): ObjectTemplate[] {
  return [
    ...getPodTemplates(...spec, "headGroupSpec", "template"),
    ...getPodTemplates(...spec, "workerGroupSpecs", EACH_ITEM, "template"),
  ];
}

function getLeaderWorkerTemplates(...spec: string[]): ObjectTemplate[] {
  return ["leaderTemplate", "workerTemplate"].flatMap((role) => getPodTemplates(...spec, "leaderWorkerTemplate", role));
}

function defineKubeflowJob(api: ApiResource, replicaSpecs: string): GovernedResource {
  return {
    ...defineCustomJob(api, getPodTemplates("spec", replicaSpecs, EACH_VALUE, "template")),
    queuePriorities: [createClassField(["spec", "runPolicy", "schedulingPolicy", "priorityClass"], { mutable: true })],
  };
}

const SPARK_ROLES = ["driver", "executor"];

const directConsumers = new Set(classKinds.flatMap((kind) => (kind === workloadPriority ? [] : kind.usedBy)));

/** The resources whose objects are evaluated. */
export const governedResources: readonly GovernedResource[] = [
  ...Array.from(directConsumers, (api) => ({
    ...api,
    template: false,
    kueueOnly: false,
    templates: api === apiResources.pods ? [getEphemeralVolumeTemplate()] : [],
  })),
  defineWorkload(apiResources.deployments),
  defineWorkload(apiResources.statefulSets, [
    ...getPodTemplates("spec", "template"),
    { path: ["spec", "volumeClaimTemplates", EACH_ITEM], creates: apiResources.persistentVolumeClaims },
  ]),
  defineWorkload(apiResources.defineApiResource("apps", "v1", "DaemonSet")),
  defineWorkload(apiResources.defineApiResource("apps", "v1", "ReplicaSet")),
  defineWorkload(apiResources.defineApiResource("", "v1", "ReplicationController")),
  defineWorkload(apiResources.jobs),
  defineWorkload(apiResources.defineApiResource("batch", "v1", "CronJob"), [
    { path: ["spec", "jobTemplate"], creates: apiResources.jobs },
    ...getPodTemplates("spec", "jobTemplate", "spec", "template"),
  ]),
  defineCustomJob(
    apiResources.jobSets,
    getPodTemplates("spec", "replicatedJobs", EACH_ITEM, "template", "spec", "template"),
  ),
  defineCustomJob(apiResources.rayJobs, [
    ...getRayTemplates("spec", "rayClusterSpec"),
    ...getPodTemplates("spec", "submitterPodTemplate"),
  ]),
  defineCustomJob(apiResources.rayClusters, getRayTemplates("spec")),
  defineCustomJob(apiResources.rayServices, getRayTemplates("spec", "rayClusterConfig")),
  defineCustomJob(apiResources.leaderWorkerSets, getLeaderWorkerTemplates("spec")),
  defineCustomJob(apiResources.disaggregatedSets, getLeaderWorkerTemplates("spec", "roles", EACH_ITEM, "spec")),
  {
    ...defineCustomJob(
      apiResources.sparkApplications,
      SPARK_ROLES.flatMap((role) => getPodTemplates("spec", role, "template")),
    ),
    queuePriorities: SPARK_ROLES.map((role) =>
      createClassField(["spec", role, "priorityClassName"], { mutable: true }),
    ),
  },
  defineKubeflowJob(apiResources.jaxJobs, "jaxReplicaSpecs"),
  defineKubeflowJob(apiResources.paddleJobs, "paddleReplicaSpecs"),
  defineKubeflowJob(apiResources.tfJobs, "tfReplicaSpecs"),
  defineKubeflowJob(apiResources.xgboostJobs, "xgbReplicaSpecs"),
  defineKubeflowJob(apiResources.pyTorchJobs, "pytorchReplicaSpecs"),
  defineKubeflowJob(apiResources.mpiJobs, "mpiReplicaSpecs"),
];

export interface GroupResource {
  group: string;
  resource: string;
}

/** The kinds to which `workloadPriorityClasses` applies unless the operator configures others. */
export const defaultJobKinds: readonly ApiResource[] = workloadPriority.usedBy;

export function includesResource(list: readonly GroupResource[], { group, resource }: GroupResource): boolean {
  return list.some((item) => item.resource === resource && item.group === group);
}
