import { registerSampledGauge, type Service } from "@classgate/service-host";
import type { PolicySource } from "./policy-source.ts";

/** Registers the age metric and the readiness check of `source` with `service`. Returns `source`. */
export function instrumentSource<S extends PolicySource>(service: Service, source: S): S {
  registerSampledGauge(
    service.registry,
    "classgate_policy_age_seconds",
    "How long ago this replica's policy was last known to match the API server.",
    () => (source.ready ? source.ageMs / 1000 : Number.NaN),
  );
  service.addReadinessCheck("the policy", () => source.ready);
  return source;
}
