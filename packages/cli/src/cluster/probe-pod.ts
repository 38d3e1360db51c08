/** Passes validation and the restricted Pod Security Standard, which run before validating webhooks. For dry runs only. */
export const PROBE_POD_SPEC = {
  schedulingGates: [{ name: "classgate.dev/probe" }],
  automountServiceAccountToken: false,
  securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
  containers: [
    {
      name: "probe",
      image: "registry.k8s.io/pause:3.10",
      securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
    },
  ],
};
