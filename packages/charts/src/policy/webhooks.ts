import { anyOf, hasOwnership, hasPath, isEnabled, namesClass } from "@classgate/cel";
import type { ClassField, ClassKind } from "@classgate/policy";
import {
  classDefinitions,
  classGrants,
  classKinds,
  classPolicies,
  classQuotas,
  EXEMPT_LABEL,
  type GovernedResource,
  type GroupResource,
  getUsedClassKinds,
  governedResources,
  pods,
  priority,
  QUEUE_LABEL,
  RULE_ANNOTATIONS,
  routedResources,
  tenants,
  WORKLOAD_PRIORITY_LABEL,
} from "@classgate/policy";
import { areClassFieldsChanged, isChanged, isSubtreeChanged, selectByResource } from "./cel.ts";

function toGroupResources(resources: readonly GroupResource[]): GroupResource[] {
  return resources.map(({ group, resource }) => ({ group, resource }));
}

const getClassKinds = (consumer: GroupResource): ClassKind[] => getUsedClassKinds(consumer, []);
const getClassFields = (kinds: readonly ClassKind[]): ClassField[] => kinds.flatMap(({ classFields }) => classFields);
const getMutableFields = (consumer: GroupResource): ClassField[] =>
  getClassFields(getClassKinds(consumer)).filter(({ mutable }) => mutable);
const getDefaultedKinds = (consumer: GroupResource, operation: ClassKind["defaultedOn"][number]): ClassKind[] =>
  getClassKinds(consumer).filter(({ defaultedOn }) => defaultedOn.includes(operation));

/** True if most objects of the resource use no class, as with Services. */
const isConditional = (consumer: GroupResource): boolean => getClassKinds(consumer).every(({ enabledBy }) => enabledBy);
const becomesEnabled = (kind: ClassKind): string =>
  `(${isEnabled("object", kind)} && !(${isEnabled("oldObject", kind)}))`;

function getClassChangeConditions(consumer: GroupResource): string[] {
  return [
    ...getMutableFields(consumer).map(({ path }) => isChanged(path)),
    ...getClassKinds(consumer).flatMap((kind) => (kind.enabledBy ? becomesEnabled(kind) : [])),
  ];
}

/** Returns a CEL condition for each kind of update to `consumer` that gets a default. */
function getDefaultedUpdateConditions(consumer: GroupResource): string[] {
  return [
    ...getDefaultedKinds(consumer, "clear").map(
      ({ classFields }) => `(!(${namesClass("object", classFields)}) && ${namesClass("oldObject", classFields)})`,
    ),
    ...getDefaultedKinds(consumer, "enable").map(becomesEnabled),
    ...getDefaultedKinds(consumer, "resend").map((kind) => {
      const [{ path }] = kind.classFields;
      const enabled = kind.enabledBy ? ` && ${isEnabled("object", kind)}` : "";
      return `(${hasPath("oldObject", path)} && ${isChanged(path)}${enabled})`;
    }),
  ];
}

function selectCondition(
  resources: readonly GovernedResource[],
  getConditions: (resource: GovernedResource) => string[],
  fallback: string,
): string {
  return selectByResource(resources, (resource) => anyOf(getConditions(resource)), fallback);
}

/** Returns CEL that is true if a priority changed. For an unknown job kind, any change of the spec counts. */
function isQueuedPriorityChanged(resources: readonly GovernedResource[]): string {
  const getPodTemplatePaths = ({ templates }: GovernedResource) =>
    templates.filter(({ creates }) => creates === pods).map(({ path }) => path);
  return anyOf([
    areClassFieldsChanged(resources, getPodTemplatePaths, priority.classFields),
    selectCondition(
      resources,
      ({ queuePriorities = [] }) => queuePriorities.map(({ path }) => isChanged(path)),
      isChanged(["spec"]),
    ),
  ]);
}

/** Returns the resource lists and match conditions that the admission chart derives from the kind table. */
export function createWebhookTable(): object {
  const consumers = routedResources;
  const conditional = consumers.filter(isConditional);
  const defaulted = consumers.filter((consumer) => getDefaultedKinds(consumer, "create").length > 0);
  const editable = consumers.filter((consumer) => getClassChangeConditions(consumer).length > 0);
  const clearable = consumers.filter((consumer) => getDefaultedUpdateConditions(consumer).length > 0);
  const workloads = governedResources.filter(({ template, kueueOnly }) => template && !kueueOnly);
  const getLabelPath = (key: string): string[] => ["metadata", "labels", key];
  // Kueue before 0.15 also reads an annotation with the label's key.
  const queueNamePaths = [getLabelPath(QUEUE_LABEL), ["metadata", "annotations", QUEUE_LABEL]];
  const hasQueueName = (root: string): string => anyOf(queueNamePaths.map((path) => hasPath(root, path)));
  return {
    labels: { exempt: EXEMPT_LABEL, workloadPriority: WORKLOAD_PRIORITY_LABEL },
    resources: {
      consumers: toGroupResources(consumers),
      defaulted: toGroupResources(defaulted),
      conditional: toGroupResources(conditional),
      editable: toGroupResources(editable),
      clearable: toGroupResources(clearable),
      workloads: toGroupResources(workloads),
      tenants: toGroupResources([tenants]),
      policies: toGroupResources([classPolicies, classGrants, classQuotas]),
      definitions: toGroupResources([classDefinitions]),
      defaultClasses: toGroupResources(classKinds.filter((kind) => !kind.nameOnly && kind.defaultedOn.length > 0)),
    },
    conditions: {
      usesAClass: selectCondition(
        conditional,
        (consumer) => getClassKinds(consumer).map((kind) => isEnabled("object", kind)),
        "true",
      ),
      classChanged: selectCondition(editable, getClassChangeConditions, "true"),
      classCleared: selectCondition(clearable, getDefaultedUpdateConditions, "true"),
      // Any template change replaces the pods, which are then denied if the template already violates a rule.
      templateChanged: selectCondition(
        workloads,
        ({ templates }) => [isSubtreeChanged(templates.map(({ path }) => path))],
        "true",
      ),
      queuedPriorityChanged: isQueuedPriorityChanged(governedResources.filter(({ template }) => template)),
      queuedWorkloadChanged: isQueuedPriorityChanged(workloads),
      isQueued: hasQueueName("object"),
      wasQueued: hasQueueName("oldObject"),
      queuedByClient: anyOf(queueNamePaths.map((path) => hasOwnership(path, ["Apply", "Update"]))),
      hasWorkloadPriority: hasPath("object", getLabelPath(WORKLOAD_PRIORITY_LABEL)),
      workloadPriorityUnowned: hasOwnership(getLabelPath(WORKLOAD_PRIORITY_LABEL), ["unowned"]),
      workloadPriorityChanged: isChanged(getLabelPath(WORKLOAD_PRIORITY_LABEL)),
      labelsChanged: isChanged(["metadata", "labels"]),
      // The generation increments on a change of anything but metadata and status.
      specChanged: isChanged(["metadata", "generation"]),
      tenantChanged: anyOf(
        [["metadata", "generation"], ...RULE_ANNOTATIONS.map((key) => ["metadata", "annotations", key])].map(isChanged),
      ),
    },
  };
}
