// Writes the admission policies: the native defaults with their binding, and the guards on selected labels.
import { isDeepStrictEqual } from "node:util";
import { getErrorMessage } from "@classgate/async";
import type { KubeObject } from "@classgate/kube";
import type { PolicyStore } from "@classgate/policy";
import {
  createLabelGuard,
  deniesPreviousDefault,
  GUARD_NAMES,
  NATIVE_DEFAULTS_NAME,
  type NativeDefaults,
  type Plan,
  planNativeDefaults,
  type Report,
  type RouteSettings,
} from "@classgate/routes";
import { isRejection } from "./errors.ts";
import { createMetadata, type ManagedContext, type ManagedObject, ManagedObjects } from "./managed-objects.ts";

type SpecObject = ManagedObject & { spec: object };

/** The API server loads changed admission policies once a second. */
const LOAD_DELAY_MS = 1100;

function watchByName(context: ManagedContext, kind: string, name: string): ManagedObjects<SpecObject> {
  return new ManagedObjects(context, {
    group: "admissionregistration.k8s.io",
    versions: ["v1", "v1beta1"],
    resource: `${kind.toLowerCase()}s`.replace(/ys$/, "ies"),
    kind,
    fieldSelector: `metadata.name=${name}`,
  });
}

/** Stores an object with `spec`, or deletes it if `spec` is undefined. */
async function putSpec(
  objects: ManagedObjects<SpecObject>,
  name: string,
  spec: object | undefined,
  ownerKind: string,
  owner: KubeObject | undefined,
): Promise<void> {
  if (!spec || !owner) return objects.delete(name);
  const metadata = createMetadata(name, objects.get(name), ownerKind, owner);
  await objects.put({ metadata, spec }, (object) => [object.metadata.ownerReferences, object.spec]);
}

export class AdmissionPolicies {
  /** The native defaults that were written last. */
  defaults: NativeDefaults | undefined;
  readonly #context: ManagedContext;
  readonly #policy: ManagedObjects<SpecObject>;
  readonly #binding: ManagedObjects<SpecObject>;
  readonly #guards: readonly {
    level: keyof typeof GUARD_NAMES;
    policy: ManagedObjects<SpecObject>;
    binding: ManagedObjects<SpecObject>;
  }[];
  #rejectedSpec: object | undefined;

  constructor(context: ManagedContext) {
    this.#context = context;
    this.#policy = watchByName(context, "MutatingAdmissionPolicy", NATIVE_DEFAULTS_NAME);
    this.#binding = watchByName(context, "MutatingAdmissionPolicyBinding", NATIVE_DEFAULTS_NAME);
    this.#guards = (["deny", "warn"] as const).map((level) => ({
      level,
      policy: watchByName(context, "ValidatingAdmissionPolicy", GUARD_NAMES[level]),
      binding: watchByName(context, "ValidatingAdmissionPolicyBinding", GUARD_NAMES[level]),
    }));
  }

  get collections(): readonly ManagedObjects<SpecObject>[] {
    return [this.#policy, this.#binding, ...this.#guards.flatMap(({ policy, binding }) => [policy, binding])];
  }

  /** Returns the time until the API server has loaded the last writes, of the native defaults alone or of all. */
  getLoadDelayMs(scope: "defaults" | "all"): number {
    const collections = scope === "all" ? this.collections : [this.#policy, this.#binding];
    return Math.max(0, ...collections.map(({ writtenAt }) => writtenAt + LOAD_DELAY_MS - performance.now()));
  }

  getNativeState({ nativeDefaults, observe, skipWebhook }: RouteSettings): Report["nativeDefaults"] {
    if (observe || nativeDefaults === false || (nativeDefaults === "auto" && !skipWebhook)) return "off";
    const isServed = [this.#policy, this.#binding].every(({ reflector }) => reflector.version !== undefined);
    if (!isServed) return nativeDefaults === "auto" ? "off" : "unserved";
    return this.#rejectedSpec ? "rejected" : "on";
  }

  /** True if the API server must load the defaults of `plan` before its routes, which could deny a stored default. */
  mustPrecedeRoutes(plan: Plan): boolean {
    if (!this.#policy.get(NATIVE_DEFAULTS_NAME)) return false;
    return this.defaults ? deniesPreviousDefault(plan, this.defaults) : true;
  }

  /** Stores the native defaults of `plan`. Without a plan, or if planning them fails, it deletes the stored ones. */
  async writeDefaults(plan: Plan | undefined, owner: KubeObject | undefined): Promise<void> {
    const isEnabled = plan && ["on", "rejected"].includes(this.getNativeState(plan.settings));
    const onError = (error: unknown): undefined =>
      void this.#context.log.error({ reason: getErrorMessage(error) }, "cannot plan the native defaults");
    await this.#storeDefaults(isEnabled ? await planNativeDefaults(plan).catch(onError) : undefined, owner);
  }

  /** Stores `defaults`, owned by the mutating webhook configuration. If they are rejected, admission applies the defaults. */
  async #storeDefaults(defaults: NativeDefaults | undefined, owner: KubeObject | undefined): Promise<void> {
    if (!isDeepStrictEqual(defaults?.spec, this.#rejectedSpec)) this.#rejectedSpec = undefined;
    const accepted = this.#rejectedSpec ? undefined : defaults;
    const ownerKind = "MutatingWebhookConfiguration";
    try {
      await putSpec(this.#policy, NATIVE_DEFAULTS_NAME, accepted?.spec, ownerKind, owner);
      await putSpec(
        this.#binding,
        NATIVE_DEFAULTS_NAME,
        accepted && { policyName: NATIVE_DEFAULTS_NAME },
        ownerKind,
        owner,
      );
      this.defaults = accepted;
    } catch (error) {
      if (!accepted || !isRejection(error)) throw error;
      this.#context.log.error(
        { reason: getErrorMessage(error).slice(-1000) },
        "the API server rejected the native defaults",
      );
      this.#rejectedSpec = accepted.spec;
      await this.#storeDefaults(defaults, owner);
    }
  }

  /** Each guard is owned by its binding, which is the chart's, so it outlives the webhook configurations. */
  async writeGuards(store: PolicyStore, settings: RouteSettings): Promise<void> {
    for (const { level, policy, binding } of this.#guards) {
      const name = GUARD_NAMES[level];
      const owner = binding.get(name);
      if (owner)
        await putSpec(
          policy,
          name,
          createLabelGuard(store, settings, level),
          "ValidatingAdmissionPolicyBinding",
          owner,
        );
    }
  }
}
