// Assigns members' new namespaces to Tenants that they own. Updates, and the labels that policies select on, are left
// to admission policies, which the API server evaluates by itself.
import {
  asObject,
  asString,
  type ClassFinding,
  createPatch,
  NO_CLASS_FIELDS,
  type TenantEntry,
} from "@classgate/policy";
import type { HandlerDependencies } from "../dependencies.ts";
import {
  type AdmissionResponse,
  createForbiddenStatus,
  createUnavailableStatus,
  type Handlers,
  type RequestContext,
  type WriteRequest,
} from "../review.ts";
import {
  checkMembership,
  chooseTenant,
  createUnlabelledViolation,
  getNamePrefixes,
  type NamespaceViolation,
  type Requester,
} from "./membership.ts";
import { checkGrantedName, checkNamespaceLimit, createReservationCheck } from "./reserved.ts";
import { checkTenantLabels, omitTenantLabels } from "./tenant-labels.ts";

/** Past this many, one list of the Tenants is less work than a read of each. */
const MAX_READS_BY_NAME = 6;

export function createNamespaceHandlers({ config, source, refresh, record }: HandlerDependencies): Handlers {
  const { tenantLabel, maxStaleness = Number.POSITIVE_INFINITY } = config;
  const findReserved = createReservationCheck(config);

  return {
    async mutate(request, context) {
      if (!isSelfService(request) || context.observe) return {};
      const labels = asObject(asObject(request.object.metadata).labels);
      if (!Object.hasOwn(labels, tenantLabel))
        return assignTenant(request, context, (tenant) => addLabels(request, tenant));
      // Validation reports a failed read, and a Tenant that the member does not own.
      const tenantName = asString(labels[tenantLabel]);
      await refresh({ tenant: tenantName });
      const tenant = getRequester(request).owned.find(({ name }) => name === tenantName);
      return tenant ? addLabels(request, tenant) : {};
    },

    async validate(request, context) {
      const metadata = asObject(request.object.metadata);
      const labels = asObject(metadata.labels);
      const tenantName = asString(labels[tenantLabel]);
      // Capsule validates the rest, and the chart calls the webhook only for creates by its members.
      if (config.besideCapsule && request.operation === "CREATE") return checkGrants(request, context, tenantName);
      if (!isSelfService(request)) return {};

      if (!Object.hasOwn(labels, tenantLabel)) {
        const reserved = findReserved(metadata);
        if (reserved) return deny(request, context, reserved);
        return assignTenant(request, context, (tenant) =>
          deny(request, context, createUnlabelledViolation(tenant, tenantLabel), tenant),
        );
      }
      // Ownership grants RBAC permissions, so the cache is refreshed before an admission as well as before a denial.
      const failure = await refresh({ tenant: tenantName });
      const tenant = source.policy.getTenant(tenantName);
      const unavailableResponse = checkAvailability(context, failure, tenant !== undefined);
      if (unavailableResponse) return unavailableResponse;
      const requester = getRequester(request);
      const owned = requester.owned.find(({ name }) => name === tenantName);
      const reserved = findReserved({ ...metadata, labels: omitTenantLabels(owned, labels) });
      if (reserved) return deny(request, context, reserved);
      const violation =
        checkMembership(asString(metadata.name), tenantName, requester) ??
        (owned && checkTenantLabels(owned, labels)) ??
        checkNamespaceLimit(source.policy, tenantName);
      return violation ? deny(request, context, violation, tenant) : checkGrants(request, context, tenantName);
    },
  };

  function isSelfService({ operation, userInfo: { groups } }: WriteRequest): boolean {
    return config.selfService && operation === "CREATE" && !!groups?.some((it) => config.memberGroups.includes(it));
  }

  /** Returns a patch with the tenant label and the namespace labels of `tenant`, where the namespace lacks them. */
  function addLabels({ object }: WriteRequest, tenant: TenantEntry): AdmissionResponse {
    const expected = { ...tenant.namespaceLabels, [tenantLabel]: tenant.name };
    const labels = asObject(asObject(object.metadata).labels);
    const edits = Object.entries(expected)
      .filter(([key]) => !Object.hasOwn(labels, key))
      .map(([key, name]) => ({ path: ["metadata", "labels", key], name }));
    return edits.length > 0 ? { patch: createPatch(object, edits), auditAnnotations: { tenant: tenant.name } } : {};
  }

  /** Finds the Tenant of a namespace that names none. */
  async function assignTenant(
    request: WriteRequest,
    context: RequestContext,
    onAssigned: (tenant: TenantEntry) => AdmissionResponse,
  ): Promise<AdmissionResponse> {
    const metadata = asObject(request.object.metadata);
    // A generated name is made after mutation.
    const name = asString(metadata.name) || asString(metadata.generateName);
    const choose = (): TenantEntry | NamespaceViolation => chooseTenant(name, getRequester(request));

    // Only the cached choice, and Tenants whose names are prefixes of `name`, can change the result.
    const cachedChoice = choose();
    const names = "message" in cachedChoice ? [] : [...new Set([cachedChoice.name, ...getNamePrefixes(name)])];
    const byName = names.length > 0 && names.length <= MAX_READS_BY_NAME;
    const failures = await Promise.all(byName ? names.map((tenant) => refresh({ tenant })) : []);
    let failure = failures.find((reason) => reason !== undefined);
    if (failure === undefined && (!byName || "message" in choose())) failure = await refresh({ lists: ["tenants"] });

    const choice = choose();
    const unavailableResponse = checkAvailability(context, failure, getRequester(request).owned.length > 0);
    return unavailableResponse ?? ("message" in choice ? deny(request, context, choice) : onAssigned(choice));
  }

  /** A grant that is not cached yet is so new that the namespace could have been created before it. */
  async function checkGrants(
    request: WriteRequest,
    context: RequestContext,
    tenantName: string,
  ): Promise<AdmissionResponse> {
    const name = asString(asObject(request.object.metadata).name);
    if (!checkGrantedName(source.policy, name, tenantName)) return {};
    await refresh({ lists: ["classgrants"] });
    const violation = checkGrantedName(source.policy, name, tenantName);
    return violation ? deny(request, context, violation, source.policy.getTenant(tenantName)) : {};
  }

  function getRequester({ userInfo: { username, groups } }: WriteRequest): Requester {
    const owned = source.policy.findOwnedTenants({ username, groups: groups ?? [] });
    return { username, owned, tenantLabel };
  }

  /** Returns a 503 if the uncached read failed and the cache lacks the Tenant or is stale. */
  function checkAvailability(
    context: RequestContext,
    failure: string | undefined,
    isKnown: boolean,
  ): AdmissionResponse | undefined {
    if (failure === undefined || (isKnown && source.ageMs <= maxStaleness * 1000)) return undefined;
    const message = `Classgate cannot tell now which Tenants you own: ${failure}. Try again.`;
    return context.observe ? {} : { status: createUnavailableStatus(message) };
  }

  function deny(
    request: WriteRequest,
    context: RequestContext,
    violation: NamespaceViolation,
    tenant?: TenantEntry,
  ): AdmissionResponse {
    const { observe } = context;
    const { message } = violation;
    const outcome = observe ? "violation" : "refused";
    const findings: ClassFinding[] = [{ outcome, enforced: !observe, ...NO_CLASS_FIELDS, ...violation }];
    if (!request.dryRun) record(request, { findings, tenant, denial: observe ? undefined : message }, context);
    return observe
      ? { warnings: [message], auditAnnotations: { "unenforced-violation": message } }
      : { status: createForbiddenStatus(message), auditAnnotations: { refused: message } };
  }
}
