const KIB = 1024;

/** The size limits of policy objects. Each bounds the cost of an evaluation or a validation, or a message's size. */
export const limits = {
  /** In `allowed`, in `denied`, and in each of a grant's lists. */
  names: 5_000,
  defaults: 256,
  /** In the whole cluster. */
  policies: 1_000,
  grants: 5_000,
  definitions: 50,
  /** In one definition. */
  references: 20,
  owners: 1_000,
  /** One block as JSON, with YAML aliases expanded, so that any Tenant fits in one NATS message. */
  blockLength: 256 * KIB,
  /** Strings, numbers, lists and maps in the spec, and again in the annotation. */
  values: 40_000,
  /** The relevant part of a Tenant, a policy or a grant, as JSON. By default, etcd stores no more. */
  specBytes: 1536 * KIB,
  /** The labels of one object, as JSON. */
  labelBytes: 16 * KIB,
  /** The fields of a class that the catalog shows besides its metadata, as JSON. No evaluation needs more. */
  classBytes: 16 * KIB,
  /** The `contact` of a policy and the `reason` of a grant. */
  textLength: 512,
} as const;
