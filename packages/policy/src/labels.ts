export const DEFAULT_TENANT_LABEL = "capsule.clastix.io/tenant";
/** Excludes a namespace from the webhooks' selector, whatever its value. */
export const EXEMPT_LABEL = "classgate.dev/exempt";
/** On an object: forces a call to the validating webhook, regardless of the routes. */
export const RECHECK_LABEL = "classgate.dev/recheck";
/** The API server sets it to the name of every namespace. */
export const NAME_LABEL = "kubernetes.io/metadata.name";
export const QUEUE_LABEL = "kueue.x-k8s.io/queue-name";
export const WORKLOAD_PRIORITY_LABEL = "kueue.x-k8s.io/priority-class";
/** On a class: retires it, in favour of the class that it names. */
export const REPLACED_BY_ANNOTATION = "classgate.dev/replaced-by";

/** On a ClusterRole, with the value "true": Classgate gets its rules, to read what ClassDefinitions name. */
export const READER_LABEL = "classgate.dev/aggregate-to-reader";
